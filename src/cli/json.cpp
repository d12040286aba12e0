#include "cli/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace warpsieve::cli {
namespace {

std::string json_string(std::string_view text) {
  return nlohmann::json(std::string(text))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_number(u128 number) { return fmt::format("\"{}\"", number); }

std::string json_list(const auto& values, const auto& to_json) {
  std::string items;
  for (const auto& value : values) items += (items.empty() ? "" : ", ") + to_json(value);
  return "[" + items + "]";
}

}  // namespace

JsonObject& JsonObject::add(std::string_view key, const std::string& json) {
  fields_ += fmt::format("{}\"{}\": {}", fields_.empty() ? "" : ", ", key, json);
  return *this;
}

JsonObject& JsonObject::all_of(const JsonObject& other) {
  fields_ += (fields_.empty() || other.fields_.empty() ? "" : ", ") + other.fields_;
  return *this;
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
  return add(key, json_string(value));
}

JsonObject& JsonObject::exact(std::string_view key, u128 value) {
  return add(key, json_number(value));
}

JsonObject& JsonObject::seconds(std::string_view key, double value) {
  return add(key, fmt::format("{:.6f}", value));
}

JsonObject& JsonObject::exacts(std::string_view key, const std::vector<u128>& values) {
  return add(key, json_list(values, json_number));
}

JsonObject& JsonObject::texts(std::string_view key, const std::vector<std::string>& values) {
  return add(key, json_list(values, json_string));
}

JsonObject& JsonObject::objects(std::string_view key, const std::vector<JsonObject>& values) {
  return add(key, json_list(values, std::mem_fn(&JsonObject::whole)));
}

}  // namespace warpsieve::cli
