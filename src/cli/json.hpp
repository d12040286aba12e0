#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve::cli {

/// Builds one JSON object, with its fields in the order given.
class JsonObject {
 public:
  JsonObject& text(std::string_view key, std::string_view value);

  /// As a decimal string, since JSON readers round past 2^53.
  JsonObject& exact(std::string_view key, u64 value);

  /// As a JSON number, for values that are known to be small.
  JsonObject& integer(std::string_view key, u64 value);
  JsonObject& seconds(std::string_view key, double value);
  JsonObject& flag(std::string_view key, bool value);
  JsonObject& objects(std::string_view key, const std::vector<JsonObject>& values);

  std::string line() const { return braced() + "\n"; }

 private:
  JsonObject& field(std::string_view key, std::string_view json);
  std::string braced() const { return "{" + fields_ + "}"; }

  std::string fields_;
};

}  // namespace warpsieve::cli
