#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve::cli {

/// One JSON object, with its fields in the order given. It keeps nlohmann/json, which is slow to
/// compile, within one file.
class JsonObject {
 public:
  JsonObject();
  JsonObject(const JsonObject& other);
  JsonObject& operator=(const JsonObject& other);
  ~JsonObject();

  JsonObject& text(std::string_view key, std::string_view value);

  /// As a decimal string, since JSON readers round past 2^53.
  JsonObject& exact(std::string_view key, u128 value);

  /// As a JSON number, for values that are known to be small.
  JsonObject& integer(std::string_view key, u64 value);
  JsonObject& seconds(std::string_view key, double value);
  JsonObject& flag(std::string_view key, bool value);
  JsonObject& exacts(std::string_view key, const std::vector<u128>& values);
  JsonObject& texts(std::string_view key, const std::vector<std::string>& values);
  JsonObject& object(std::string_view key, const JsonObject& value);
  JsonObject& objects(std::string_view key, const std::vector<JsonObject>& values);

  std::string line() const;

  /// The two ends of an object that has a long list in its middle, which Rows streams.
  std::string opening_with_list(std::string_view key) const;
  std::string closing_after_list() const;

 private:
  JsonObject& set(std::string_view key, nlohmann::ordered_json value);

  std::unique_ptr<nlohmann::ordered_json> fields_;
};

}  // namespace warpsieve::cli
