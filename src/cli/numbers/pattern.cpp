#include "cli/numbers/pattern.hpp"

#include <fmt/format.h>

#include <cctype>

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
  if (text.empty() || text.find_first_not_of("0123456789.eE^*_!#") != std::string_view::npos)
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

// An e between two digits starts an exponent, and any other letter is the variable.
std::size_t find_variable(std::string_view member) {
  const auto is_digit_at = [&](std::size_t at) {
    return at < member.size() && std::isdigit(static_cast<u8>(member[at])) != 0;
  };
  for (std::size_t at = 0; at < member.size(); ++at) {
    const int letter = std::tolower(static_cast<u8>(member[at]));
    if (std::isalpha(letter) != 0 && !(letter == 'e' && is_digit_at(at - 1) && is_digit_at(at + 1)))
      return at;
  }
  return std::string_view::npos;
}

// The factor may stand on either side of the variable, and the offset on either side of both.
LinearForm parse_member(std::string_view member, char& letter) {
  const std::size_t variable = find_variable(member);
  if (variable == std::string_view::npos) return {1, offset_in(member, member)};
  if (letter != 0 && letter != member[variable]) {
    throw RequestError(fmt::format("has both {} and {}, but a pattern has only one variable",
                                   letter, member[variable]));
  }
  letter = member[variable];

  std::string_view before = trimmed(member.substr(0, variable));
  std::string_view after = trimmed(member.substr(variable + 1));
  const std::size_t plus = before.rfind('+');
  const std::size_t sign = after.find_first_of("+-");
  LinearForm form;
  if (plus != std::string_view::npos) {
    if (sign != std::string_view::npos) refuse(member);
    form.b = offset_in(member, trimmed(before.substr(0, plus)));
    before = trimmed(before.substr(plus + 1));
  } else if (sign != std::string_view::npos) {
    form.b = offset_in(member, after.substr(sign));
    after = trimmed(after.substr(0, sign));
  }
  if (!after.empty() && (!before.empty() || !after.starts_with('*'))) refuse(member);
  if (!after.empty()) form.a = number_in(member, after.substr(1));
  if (!before.empty())
    form.a = number_in(member, before.substr(0, before.size() - (before.ends_with('*') ? 1 : 0)));
  if (form.a == 0)
    throw RequestError(fmt::format("has the member {}, which does not grow with n", quote(member)));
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
  char letter = 0;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    pattern.push_back(parse_member(trimmed(text.substr(start, end - start)), letter));
  }
  return pattern;
}

}  // namespace warpsieve::numbers
