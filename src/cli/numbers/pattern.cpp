#include "cli/numbers/pattern.hpp"

#include <fmt/format.h>

#include "cli/numbers/expression.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::numbers {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

[[noreturn]] void refuse(std::string_view member) {
  throw RequestError(fmt::format(
      "has the member {}, which is not like 4, n+4 or 2n-1\nPut commas between the members.",
      quote(member)));
}

// Only products and powers are taken, so that no sign can bind in an unexpected way.
u128 number_in(std::string_view member, std::string_view text) {
  text = trimmed(text);
  if (text.empty() || text.find_first_not_of("0123456789.eE^*_") != std::string_view::npos)
    refuse(member);
  return parse_wide_number(text);
}

i128 offset_in(std::string_view member, std::string_view text) {
  const bool is_negative = text.starts_with('-');
  const u128 size = number_in(member, text.substr(is_negative || text.starts_with('+') ? 1 : 0));
  if (size >> 127 != 0)
    throw RequestError(
        fmt::format("has the member {}, whose offset is above 2^127-1", quote(member)));
  return is_negative ? -static_cast<i128>(size) : static_cast<i128>(size);
}

LinearForm parse_member(std::string_view member) {
  const std::size_t variable = member.find_first_of("np");
  if (variable == std::string_view::npos) return {1, offset_in(member, member)};

  LinearForm form;
  if (std::string_view factor = trimmed(member.substr(0, variable)); !factor.empty()) {
    if (factor.ends_with('*')) factor.remove_suffix(1);
    form.a = number_in(member, factor);
    if (form.a == 0)
      throw RequestError(
          fmt::format("has the member {}, which does not grow with n", quote(member)));
  }
  const std::string_view offset = trimmed(member.substr(variable + 1));
  if (offset.empty()) return form;
  if (!offset.starts_with('+') && !offset.starts_with('-')) refuse(member);
  form.b = offset_in(member, offset);
  return form;
}

}  // namespace

std::vector<LinearForm> parse_pattern(std::string_view text) {
  // Papers print a pattern in brackets.
  text = trimmed(text);
  for (const std::string_view pair : {"()", "[]", "{}"}) {
    if (text.starts_with(pair[0]) && text.ends_with(pair[1]))
      text = text.substr(1, text.size() - 2);
  }
  std::vector<LinearForm> pattern;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    pattern.push_back(parse_member(trimmed(text.substr(start, end - start))));
  }
  return pattern;
}

}  // namespace warpsieve::numbers
