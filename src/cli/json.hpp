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
  JsonObject& exacts(std::string_view key, const std::vector<u64>& values);
  JsonObject& object(std::string_view key, const JsonObject& value) {
    return field(key, value.braced());
  }
  JsonObject& objects(std::string_view key, const std::vector<JsonObject>& values);

  std::string line() const { return braced() + "\n"; }

  /// The two ends of an object that has a long list in its middle.
  std::string opening_with_list(std::string_view key) const {
    return "{" + JsonObject(*this).field(key, "[").fields_;
  }
  std::string closing_after_list() const { return "], " + fields_ + "}\n"; }

 private:
  JsonObject& field(std::string_view key, std::string_view json);
  std::string braced() const { return "{" + fields_ + "}"; }

  std::string fields_;
};

}  // namespace warpsieve::cli
