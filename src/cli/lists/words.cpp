#include "cli/lists/reader.hpp"

#include <charconv>

#include "warpsieve/errors.hpp"

namespace warpsieve::lists {
namespace {

constexpr u64 kPartBytes = 256 * kKiB;

bool is_separator(char c) { return !is_digit(c) && has(" ,\t;\"|[](){}\f\r\n", c); }

Text unwrap(Text text) {
  constexpr Text kWraps = " \t\"'|[](){}\f\r\n";
  text = text.substr(0, text.find_last_not_of(kWraps) + 1);
  return text.substr(text.empty() ? 0 : text.find_first_not_of(kWraps));
}

// Whether quotes are open after text[at]. A quote after a letter or digit, as in 5", opens none.
bool is_quoted_after(Text text, u64 at, bool was_quoted) {
  if (text[at] != '"') return was_quoted;
  return !was_quoted && (at == 0 || !(is_letter(text[at - 1]) || is_digit(text[at - 1])));
}

// A spreadsheet's error or a tibble's footer is no comment. Nor is the mark in C#, No #5 or a URL.
bool skip_comment(Input& input, Text before) {
  for (const char* error :
       {"#N/A", "#NUM!", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "# ℹ"})
    if (input.starts_with(error)) return false;
  if (before.ends_with(' ') && is_digit(input.peek(1))) before.remove_suffix(1);
  if (!before.empty() && (is_letter(before.back()) || has(":/", before.back()))) return false;
  if (const u64 start = input.line; input.starts_with("/*")) {
    for (input.skip(2); !input.starts_with("*/"); input.get())
      if (input.peek() == EOF) throw Fault(start, "this comment is never closed");
    input.skip(2);
    return true;
  }
  if (input.peek() != '#' && !input.starts_with("//")) return false;
  while (input.peek() != EOF && !has("\r\n", input.peek())) input.get();
  return true;
}

// bc and Mathematica break a long number with a backslash at the end of each line.
bool skip_line_break(Input& input) {
  const u64 size = input.starts_with("\\\r\n") ? 3 : input.starts_with("\\\n") ? 2 : 0;
  if (size == 0 || !is_digit(input.peek(size))) return false;
  for (u64 i = 0; i < size; ++i) input.get();
  return true;
}

// Reads up to a line end outside quotes, and returns true; or to where a long line is cut.
bool scan(Input& input, std::string& text) {
  const u64 start = input.line;
  bool quoted = false;
  for (int next = 0; (next = input.peek()) != EOF && text.size() <= 2 * kPartBytes;) {
    if (!quoted && (next == '#' || next == '/') && skip_comment(input, text)) continue;
    if (next == '\\' && !text.empty() && is_digit(text.back()) && skip_line_break(input)) continue;
    const char byte = input.get();
    if ((byte == '\n' || byte == '\r') && !quoted) return true;
    text += byte;
    if (is_digit(byte)) continue;
    const bool spans_lines = quoted && input.line != start;
    // A quote before a word opens a cell, so the one on an earlier line was never closed.
    if (spans_lines && byte == '"' && isalnum(input.peek())) break;
    quoted = is_quoted_after(text, text.size() - 1, quoted);
    // Each row of [[3, 5], [5, 7]] is a line, if one column is wanted.
    if ((text.ends_with("],") || text.ends_with("),")) && !quoted && picks_one(input.choice) &&
        has("[(", input.peek(input.peek() == ' ' ? 1 : 0)))
      return true;
    if (text.size() < kPartBytes || spans_lines || !has(",; \t", byte)) continue;
    // A cut within "1,009" would hide its groups, so a better place is sought first.
    if (text.size() > kPartBytes + 64 || !(quoted || is_digit(text.end()[-2]))) return false;
  }
  if (quoted) throw Fault(start, "a quoted cell runs past its line, and is never closed");
  if (text.size() > 2 * kPartBytes) throw Fault(start, kTooLong);
  return true;
}

void remove_notation(Line& line) {
  static const Pattern notation(
      R"(\b(np\.)?(array|c|u?int\d\d?|float64|List|Vec|Vecsmall|set|tensor|Index))"
      R"((?=\(($|[\[{ \d]))|dtype=[\w.'<]{1,20})"  // calls, and what NumPy adds
      R"(|^(Freq|Name|Length): .{0,200}, (?=dtype: )|^Categories \(.{0,200})"  // and pandas
      R"(|\[,\d{1,9}\]|~$| \\$)");  // R's column labels, GP's column vector, a continued line
  static const Pattern name(
      R"( *\{?['A-Za-z_%$]([^=",]|, ?\w+>)*?(=|<-|:) *(?=[\[({][\[({ "']*(\d|$)))");
  static const Pattern position(R"( *\[\d+,?\](?= +[^ \[][^\[]*$))");
  std::string& text = line.text;
  if (text.starts_with("\ufeff")) text.erase(0, 3);  // its own, or that of a file joined to it
  if (text.starts_with('|')) text.erase(0, 1);       // a table's left border
  if (has(text, "---") && text.find_first_not_of("-+|: ") == kNone) text.clear();
  if (strpbrk(text.c_str(), "[{~\\") || text.find('(', 1) != kNone || has(text, "dtype")) {
    text = regex_replace(text, notation, "");
    const u64 name_size = line.depth == 0 ? name(text) : 0;
    line.is_named = name_size != 0;
    line.label = text.substr(0, position(text));
    text.erase(0, name_size + line.label.size());
  }
  const u64 end = strspn(text.c_str(), kDigits);
  if (end == 0 || text[end] != ':' || is_digit(text[end + 1])) return;
  line.label = text.substr(0, end + 1);
  text[end] = '\t';
}

}  // namespace

bool read_line(Input& input, Line& line) {
  while (input.peek() != EOF) {
    const bool continues = !line.is_whole && line.number == input.line;
    line = {.number = input.line, .depth = line.end_depth, .end_depth = line.end_depth};
    line.is_whole = scan(input, line.text) && !continues;
    if (line.text == "\"\"") throw Fault(line.number, "a cell of this row is missing");
    remove_notation(line);
    line.opens = has("([{", line.text[strspn(line.text.c_str(), " \t")]);
    // The brackets in a title or a label need not be balanced.
    for (const char byte : line.depth != 0 || line.opens ? line.text : "") {
      if (is_digit(byte)) continue;
      if (has("([{", byte)) ++line.end_depth;
      if (has(")]}", byte) && line.end_depth != 0) --line.end_depth;
    }
    if (line.text.find_first_not_of(" ,;\t\"'|[](){}\f\r\n") != kNone) return true;
  }
  return false;
}

Cells split_words(Text text) {
  Cells words;
  for (u64 start = 0, end = 0; start < text.size(); start = ++end) {
    while (end < text.size() && !is_separator(text[end])) ++end;
    if (start != 0 && text[start - 1] == '"') {
      const u64 close = text.find('"', start);
      if (close != kNone && is_grouped(text.substr(start, close - start))) end = close;
    }
    if (auto word = unwrap(text.substr(start, end - start)); !word.empty()) words.push_back(word);
  }
  return words;
}

Cells Line::cells(char delimiter) const {
  Cells cells;
  for (u64 start = 0, end = 0; start < text.size(); start = ++end) {
    for (bool quoted = false; end < text.size(); ++end) {
      quoted = is_quoted_after(text, end, quoted);
      if (!quoted && (text[end] == delimiter || (delimiter == kBlanks && text[end] == '\t'))) break;
    }
    const Text cell = unwrap({&text[start], end - start});
    if (delimiter != kBlanks || !cell.empty() || text[start] == '"') cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

bool is_grouped(Text run) {
  static const Pattern groups(R"([1-9]\d{0,2}([, ])\d{3}(\1\d{3})*$)");
  return run.find_first_of(", ") <= 3 && groups(run);
}

// The parser of expressions reads each spelling. The pattern keeps its operators out of a list.
Entry parse_cell(Text cell, u64 line, u32 bits, bool is_quoted) try {
  u64 plain = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), plain);
  if (error == std::errc() && end == cell.end()) return u128{plain};
  const auto parse = [&](Text literal) -> Entry {
    const Big value = numbers::parse_big_number(literal, bits);
    const std::optional<u128> wide = to_wide(value);
    return wide ? Entry(*wide) : Entry(value);
  };
  // A long cell is too long for a pattern, and can only be digits.
  const bool is_hex = cell.starts_with("0x") || cell.starts_with("0X");
  const auto digits = is_hex ? "0123456789abcdefABCDEF_" : "0123456789_', ";
  if (cell.size() > kMatchBytes && cell.find_first_not_of(digits, is_hex ? 2 : 0) == kNone)
    return parse(cell);

  enum Part { kLiteral = 1, kDecimals, kExponent, kLastPoint };
  static const Pattern spelling(
      R"(([-+]?(?:0[xX][\da-fA-F]+|\d+(?:\.\d{3}){2,}|)"  // hexadecimal, or groups between points
      "(?:[\\d_', ]|\u00a0|\u202f|\u2009|\u2019)+"        // digits, in any other groups
      R"((?:\.(\d+))?(?:[eE]\+?(\d\d?))?)))"              // decimals and an exponent
      R"((?:(\.)|[uUlL]{0,3}))");                         // NumPy's 2., or the suffix of R or C
  static const Pattern one_group(R"([1-9]\d{0,2}[.,]\d{3}$)");
  const auto fault = [&](const char* cause) { return Fault(line, "{} {}", quote(cell), cause); };
  std::cmatch parts;
  if (cell == ".." || cell == "...") throw fault("stands for entries that were not printed");
  if (!starts_like_number(cell)) throw fault("is not a number");
  if (cell.size() > kMatchBytes || !regex_match(cell.begin(), cell.end(), parts, spelling))
    throw fault("is not a whole number");
  if ((!is_quoted || has(cell, '.')) && one_group(cell))
    throw fault("may be thousands or a fraction; write it with digits alone");
  // A floating-point number counts only if every digit is written out and a double holds them all.
  if (!parts[kExponent].matched || parts[kDecimals].length() >= std::stoi(parts[kExponent])) {
    Entry value = parse(parts.str(kLiteral));
    if (value < Entry(u128{1} << 53) || !(parts[kDecimals].matched || parts[kLastPoint].matched))
      return value;
  }
  throw fault("may have been rounded as a floating-point number; save it with all its digits");
} catch (const RequestError& error) {
  throw Fault(line, "{}", error.what());
}

}  // namespace warpsieve::lists
