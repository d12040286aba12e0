#include "cli/lists/cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cli/numbers/expression.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::lists {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kWrapping = " \t\f\"'[](){}";
constexpr std::string_view kSeparators = " \t\f\"'[](){},;";
constexpr auto kNone = std::string_view::npos;

bool is_digit(char character) { return character >= '0' && character <= '9'; }
bool is_all_digits(std::string_view text) { return std::ranges::all_of(text, is_digit); }

constexpr auto kSplitsWords = [] {
  std::array<bool, 256> table{};
  for (const char separator : kSeparators) table[static_cast<u8>(separator)] = separator != '\'';
  return table;
}();

std::string_view unwrap(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kWrapping);
  if (first == kNone) return {};
  return text.substr(first, text.find_last_not_of(kWrapping) - first + 1);
}

// The first character from `from` on, outside double quotes, that `matches`.
template <class Matches>
std::size_t find_unquoted(std::string_view line, std::size_t from, Matches matches) {
  for (bool quoted = false; from < line.size(); ++from) {
    quoted ^= line[from] == '"';
    if (!quoted && matches(line[from])) break;
  }
  return from;
}

u64 from_digits(std::string_view digits, int base = 10) {
  u64 value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error == std::errc::result_out_of_range) throw RequestError("is above the limit of 2^64-1");
  if (error != std::errc() || end != digits.end()) throw RequestError("is not a whole number");
  return value;
}

u64 from_groups(std::string_view text) {
  std::string digits;
  std::ranges::copy_if(text, std::back_inserter(digits), is_digit);
  return from_digits(digits);
}

// Only if every digit is written out, and a double could hold them all, as NumPy saves them.
u64 from_scientific(std::string_view cell, std::size_t e) {
  const std::string_view mantissa = cell.substr(0, e);
  const u64 exponent = from_digits(cell.substr(e + (cell.substr(e + 1).starts_with('+') ? 2 : 1)));
  const std::size_t point = mantissa.find('.');
  if (mantissa.find_first_not_of("0123456789.,") != kNone)
    throw RequestError("is not a whole number");
  if (point != kNone && mantissa.size() - point - 1 >= exponent && exponent < 16) {
    if (const u64 value = numbers::parse_number(cell); value < u64{1} << 53) return value;
  }
  throw RequestError(
      "may have been rounded, as spreadsheets do; save the numbers as text, with all their digits");
}

}  // namespace

std::string_view content_of(std::string_view line) {
  const std::size_t hash = find_unquoted(line, 0, [](char c) { return c == '#'; });
  constexpr std::array<std::string_view, 6> kSpreadsheetErrors{"#N/A",    "#NUM!",  "#REF!",
                                                               "#VALUE!", "#NAME?", "#DIV/0!"};
  const auto is_here = [&](std::string_view error) { return line.substr(hash).starts_with(error); };
  if (hash == line.size() || std::ranges::none_of(kSpreadsheetErrors, is_here))
    line = line.substr(0, hash);
  return line.find_first_not_of(kSeparators) == kNone ? std::string_view() : line;
}

char delimiter_of(std::string_view line) {
  for (const char delimiter : {'\t', ';', ','}) {
    if (find_unquoted(line, 0, [&](char c) { return c == delimiter; }) < line.size())
      return delimiter;
  }
  return kBlanks;
}

void split_cells(std::string_view line, char delimiter, Cells& cells) {
  cells.clear();
  const auto ends_cell = [&](char c) {
    return c == delimiter || (delimiter == kBlanks && c == '\t');
  };
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = find_unquoted(line, start, ends_cell);
    if (delimiter != kBlanks || end != start)
      cells.push_back(unwrap(line.substr(start, end - start)));
    start = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

void split_words(std::string_view line, Cells& words) {
  words.clear();
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    if (line[start] == '"') {
      end = line.find('"', start + 1);
      const std::string_view inside = line.substr(start + 1, end - start - 1);
      if (end != kNone && (is_grouped(inside, ',') || is_grouped(inside, ' '))) {
        words.push_back(inside);
        continue;
      }
    }
    for (end = start; end < line.size() && !kSplitsWords[static_cast<u8>(line[end])];) ++end;
    if (const std::string_view word = unwrap(line.substr(start, end - start)); !word.empty())
      words.push_back(word);
  }
}

bool is_same_word(std::string_view one, std::string_view other) {
  const auto lower = [](u8 letter) { return std::tolower(letter); };
  return std::ranges::equal(one, other, {}, lower, lower);
}

bool starts_like_number(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.");
  return first <= 1 && is_digit(cell[first]);
}

bool is_grouped(std::string_view text, char separator) {
  if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != separator : !is_digit(text[i])) return false;
  }
  return true;
}

std::optional<std::string_view> find_grouped(std::string_view line, char separator) {
  for (std::size_t start = 0; (start = find_unquoted(line, start, is_digit)) < line.size();) {
    std::size_t end = start;
    while (end < line.size() &&
           (is_digit(line[end]) ||
            (line[end] == separator && end + 1 < line.size() && is_digit(line[end + 1]))))
      ++end;
    if (is_grouped(line.substr(start, end - start), separator))
      return line.substr(start, end - start);
    start = end;
  }
  return std::nullopt;
}

u64 parse_cell(std::string_view cell, std::string_view line) {
  if (is_all_digits(cell)) return from_digits(cell);
  const bool is_quoted = cell.data() != line.data() && cell.data()[-1] == '"';
  if (!starts_like_number(cell)) throw RequestError("is not a number");
  if (cell.starts_with('-')) throw RequestError("is negative");
  if (cell.starts_with('+')) cell.remove_prefix(1);
  if (cell.starts_with("0x") || cell.starts_with("0X")) return from_digits(cell.substr(2), 16);
  if (const std::size_t e = cell.find_first_of("eE"); e != kNone) return from_scientific(cell, e);

  // No-break and thin spaces, and curled apostrophes, group digits too.
  std::string plain(cell);
  for (const std::string_view wide : {"\u00a0", "\u202f", "\u2009", "\u2019"}) {
    for (std::size_t at = 0; (at = plain.find(wide)) != kNone;) plain.replace(at, wide.size(), "_");
  }
  const bool has_one_group = plain.size() <= 7;
  for (const char separator : {'_', '\'', ' ', ',', '.'}) {
    if (!is_grouped(plain, separator)) continue;
    if (has_one_group && (separator == '.' || (separator == ',' && !is_quoted))) {
      throw RequestError("may be thousands or a fraction; write it with digits alone");
    }
    return from_groups(plain);
  }
  const std::size_t end = std::min(plain.find_first_not_of(kDigits), plain.size());
  const bool is_whole =
      end == plain.size() || (plain[end] == '.' && plain.find_first_not_of('0', end + 1) == kNone);
  if (!is_whole) throw RequestError("is not a whole number");
  const u64 value = from_digits(plain.substr(0, end));
  if (end != plain.size() && value >= u64{1} << 53)
    throw RequestError("was saved as a floating-point number, which may have rounded it");
  return value;
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(
      shown, [](char c) { return static_cast<u8>(c) < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, text.size() > kLongest ? "..." : "");
}

}  // namespace warpsieve::lists
