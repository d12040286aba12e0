#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "api/request.hpp"
#include "cli/numbers/expression.hpp"

namespace warpsieve::cli {

u64 number_for(std::string_view name, std::string_view text, Range allowed) {
  const u64 number = parse_for(name, text, [](auto own) { return numbers::parse_number(own); });
  if (number < allowed.start)
    throw RequestError(fmt::format("{} must be at least {}", name, allowed.start));
  if (number > allowed.stop)
    throw RequestError(fmt::format("{} must be at most {}", name, allowed.stop));
  return number;
}

Big big_number_for(std::string_view name, std::string_view text, u32 bits) {
  return parse_for(name, text, [=](auto own) { return numbers::parse_big_number(own, bits); });
}

u64 residue_for(std::string_view name, std::string_view text, u64 modulus) {
  return parse_for(name, text, [=](auto own) { return numbers::parse_residue(own, modulus); });
}

Words split_at(char separator, std::string_view text) {
  Words parts(1);
  for (const char letter : text)
    letter == separator ? parts.push_back({}) : parts.back().push_back(letter);
  return parts;
}

std::optional<std::string> Arguments::text(const Option& option) const {
  const auto entry = values.find(option.name());
  if (entry == values.end() || entry->second.empty()) return std::nullopt;
  return entry->second.front();
}

std::optional<u64> Arguments::number(const Option& option, Range allowed) const {
  const std::optional<std::string> own = text(option);
  return own ? std::optional(number_for(option.name(), *own, allowed)) : std::nullopt;
}

std::optional<u128> Arguments::wide_number(const Option& option) const {
  const std::optional<std::string> own = text(option);
  return own ? to_wide(big_number_for(option.name(), *own, 128)) : std::nullopt;
}

void Arguments::refuse_more_than_one(const Options& options) const {
  Options given = options;
  std::erase_if(given, [this](const Option& option) { return !has(option); });
  if (given.size() > 1) refuse_both(given[0].name(), given[1].name());
}

std::size_t Arguments::index_among(const Option& option,
                                   const std::vector<std::string_view>& names) const {
  const std::string own = text(option).value_or(std::string(names.front()));
  if (const auto name = std::ranges::find(names, own); name != names.end())
    return name - names.begin();
  throw RequestError(fmt::format("{} '{}' is unknown; choose from {}", option.name(), own,
                                 fmt::join(names, ", ")));
}

}  // namespace warpsieve::cli
