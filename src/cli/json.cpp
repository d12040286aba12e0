#include "cli/json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace warpsieve::cli {
namespace {

using Json = nlohmann::ordered_json;

// Scripts may rely on the released layout: one line, a space after each separator, and times with
// six decimals. dump() offers none of these, so it writes only the keys and the other scalars.
std::string laid_out(const Json& value) {
  if (value.is_number_float()) return fmt::format("{:.6f}", value.get<double>());
  if (!value.is_structured()) return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string items;
  for (const auto& item : value.items()) {
    if (!items.empty()) items += ", ";
    if (value.is_object()) items += laid_out(item.key()) + ": ";
    items += laid_out(item.value());
  }
  return value.is_object() ? "{" + items + "}" : "[" + items + "]";
}

}  // namespace

JsonObject::JsonObject() : fields_(std::make_unique<Json>(Json::object())) {}
JsonObject::JsonObject(const JsonObject& other) : fields_(std::make_unique<Json>(*other.fields_)) {}
JsonObject::~JsonObject() = default;

JsonObject& JsonObject::operator=(const JsonObject& other) {
  if (this != &other) *fields_ = *other.fields_;
  return *this;
}

JsonObject& JsonObject::set(std::string_view key, Json value) {
  (*fields_)[std::string(key)] = std::move(value);
  return *this;
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
  return set(key, std::string(value));
}

JsonObject& JsonObject::exact(std::string_view key, u128 value) {
  return set(key, fmt::to_string(value));
}

JsonObject& JsonObject::integer(std::string_view key, u64 value) { return set(key, value); }
JsonObject& JsonObject::seconds(std::string_view key, double value) { return set(key, value); }
JsonObject& JsonObject::flag(std::string_view key, bool value) { return set(key, value); }

JsonObject& JsonObject::exacts(std::string_view key, const std::vector<u128>& values) {
  Json list = Json::array();
  for (const u128 value : values) list.push_back(fmt::to_string(value));
  return set(key, list);
}

JsonObject& JsonObject::texts(std::string_view key, const std::vector<std::string>& values) {
  return set(key, values);
}

JsonObject& JsonObject::object(std::string_view key, const JsonObject& value) {
  return set(key, *value.fields_);
}

JsonObject& JsonObject::objects(std::string_view key, const std::vector<JsonObject>& values) {
  Json list = Json::array();
  for (const JsonObject& value : values) list.push_back(*value.fields_);
  return set(key, list);
}

std::string JsonObject::line() const { return laid_out(*fields_) + "\n"; }

std::string JsonObject::opening_with_list(std::string_view key) const {
  const std::string whole = laid_out(*JsonObject(*this).objects(key, {}).fields_);
  return whole.substr(0, whole.rfind(']'));
}

std::string JsonObject::closing_after_list() const { return "], " + line().substr(1); }

}  // namespace warpsieve::cli
