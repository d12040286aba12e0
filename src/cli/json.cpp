#include "cli/json.hpp"

#include <fmt/core.h>

namespace warpsieve::cli {
namespace {

std::string quoted(std::string_view text) {
  std::string json = "\"";
  for (const char character : text) {
    const auto code = static_cast<u8>(character);
    const bool plain = code >= ' ' && character != '"' && character != '\\';
    json += plain ? std::string(1, character) : fmt::format("\\u{:04x}", code);
  }
  return json + "\"";
}

}  // namespace

JsonObject& JsonObject::field(std::string_view key, std::string_view json) {
  fields_ += fmt::format("{}{}: {}", fields_.empty() ? "" : ", ", quoted(key), json);
  return *this;
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
  return field(key, quoted(value));
}

JsonObject& JsonObject::exact(std::string_view key, u64 value) {
  return text(key, std::to_string(value));
}

JsonObject& JsonObject::integer(std::string_view key, u64 value) {
  return field(key, std::to_string(value));
}

JsonObject& JsonObject::seconds(std::string_view key, double value) {
  return field(key, fmt::format("{:.6f}", value));
}

JsonObject& JsonObject::flag(std::string_view key, bool value) {
  return field(key, value ? "true" : "false");
}

JsonObject& JsonObject::exacts(std::string_view key, const std::vector<u64>& values) {
  std::string list;
  for (const u64 value : values) list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", value);
  return field(key, "[" + list + "]");
}

JsonObject& JsonObject::objects(std::string_view key, const std::vector<JsonObject>& values) {
  std::string list;
  for (const JsonObject& value : values) list += (list.empty() ? "" : ", ") + value.braced();
  return field(key, "[" + list + "]");
}

}  // namespace warpsieve::cli
