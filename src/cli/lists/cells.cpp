#include "cli/lists/cells.hpp"

#include <charconv>

#include "warpsieve/errors.hpp"

namespace warpsieve::lists {
namespace {

std::string_view unwrap(std::string_view text) {
  const auto wraps = [](char c) { return c == '\'' || (is_separator(c) && c != ',' && c != ';'); };
  while (!text.empty() && wraps(text.front())) text.remove_prefix(1);
  while (!text.empty() && wraps(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace

bool starts_like_number(std::string_view cell) {
  return cell.find_first_of("0123456789") == std::min<u64>(cell.find_first_not_of("+-."), 1);
}

bool equals_ignoring_case(std::string_view one, std::string_view other) {
  return std::ranges::equal(one, other, {}, tolower, tolower);
}

bool is_quoted_after(std::string_view text, std::size_t at, bool was_quoted) {
  if (text[at] != '"') return was_quoted;
  return !was_quoted && (at == 0 || !(is_letter(text[at - 1]) || is_digit(text[at - 1])));
}

std::size_t match_length(std::string_view text, const std::regex& pattern) {
  std::cmatch match;
  text = text.substr(0, kMatchBytes);
  const auto at_start = std::regex_constants::match_continuous;
  return std::regex_search(text.begin(), text.end(), match, pattern, at_start) ? match.length() : 0;
}

Cells split_words(std::string_view text) {
  Cells words;
  for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && !is_separator(text[end])) ++end;
    if (start != 0 && text[start - 1] == '"') {
      const std::size_t close = text.find('"', start);
      if (close != kNone && is_grouped(text.substr(start, close - start))) end = close;
    }
    if (auto word = unwrap(text.substr(start, end - start)); !word.empty()) words.push_back(word);
  }
  return words;
}

Cells split_cells(std::string_view text, char delimiter) {
  Cells cells;
  for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
    for (bool quoted = false; end < text.size(); ++end) {
      quoted = is_quoted_after(text, end, quoted);
      if (!quoted && (text[end] == delimiter || (delimiter == kBlanks && text[end] == '\t'))) break;
    }
    const std::string_view cell = unwrap(text.substr(start, end - start));
    if (delimiter != kBlanks || !cell.empty() || text[start] == '"') cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool is_grouped(std::string_view run) {
  static const std::regex groups(R"([1-9]\d{0,2}([, ])\d{3}(\1\d{3})*$)");
  return run.find_first_of(", ") <= 3 && match_length(run, groups) != 0;
}

// The parser of expressions reads each spelling. The pattern keeps its operators out of a list.
u128 parse_cell(std::string_view cell, u64 line, bool is_quoted) try {
  u64 plain = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), plain);
  if (error == std::errc() && end == cell.end()) return plain;

  enum Part { kLiteral = 1, kDecimals, kExponent, kLastPoint };
  static const std::regex spelling(
      R"(([-+]?(?:0[xX][\da-fA-F]+|\d+(?:\.\d{3}){2,}|)"  // hexadecimal, or groups between points
      "(?:[\\d_', ]|\u00a0|\u202f|\u2009|\u2019)+"        // digits, in any other groups
      R"((?:\.(\d+))?(?:[eE]\+?(\d\d?))?)))"              // decimals and an exponent
      R"((?:(\.)|[uUlL]{0,3}))");                         // NumPy's 2., or the suffix of R or C
  static const std::regex one_group(R"([1-9]\d{0,2}[.,]\d{3}$)");
  const auto fault = [&](const char* cause) { return Fault(line, "{} {}", quote(cell), cause); };
  std::cmatch parts;
  if (cell == ".." || cell == "...") throw fault("stands for entries that were not printed");
  if (!starts_like_number(cell)) throw fault("is not a number");
  if (cell.size() > kMatchBytes || !std::regex_match(cell.begin(), cell.end(), parts, spelling))
    throw fault("is not a whole number");
  if ((!is_quoted || has(cell, '.')) && match_length(cell, one_group) != 0)
    throw fault("may be thousands or a fraction; write it with digits alone");
  // A floating-point number counts only if every digit is written out and a double holds them all.
  if (!parts[kExponent].matched || parts[kDecimals].length() >= std::stoi(parts[kExponent])) {
    const u128 value = numbers::parse_wide_number(parts.str(kLiteral));
    if (value < u64{1} << 53 || !(parts[kDecimals].matched || parts[kLastPoint].matched))
      return value;
  }
  throw fault("may have been rounded as a floating-point number; save it with all its digits");
} catch (const RequestError& error) {
  throw Fault(line, "{}", error.what());
}

}  // namespace warpsieve::lists
