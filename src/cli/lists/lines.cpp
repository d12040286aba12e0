#include "cli/lists/lines.hpp"

namespace warpsieve::lists {
namespace {

constexpr std::size_t kPartBytes = 256 * kKiB;

// A spreadsheet's error is no comment. Nor is the mark in a label such as C#, No #5 or a URL.
bool skip_comment(Input& input, std::string_view before) {
  for (const char* error : {"#N/A", "#NUM!", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!"})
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
  while (input.peek() != EOF && !has("\r\n", static_cast<char>(input.peek()))) input.get();
  return true;
}

// Reads up to a line end outside quotes, and returns true; or to where a long line is cut.
bool scan(Input& input, std::string& text) {
  const u64 start = input.line;
  bool quoted = false;
  for (int next = 0; (next = input.peek()) != EOF && text.size() <= 2 * kPartBytes;) {
    if (!quoted && (next == '#' || next == '/') && skip_comment(input, text)) continue;
    const char byte = input.get();
    if ((byte == '\n' || byte == '\r') && !quoted) return true;
    text += byte;
    if (is_digit(byte)) continue;
    const bool spans_lines = quoted && input.line != start;
    // A quote before a word opens a cell, so the one on an earlier line was never closed.
    if (spans_lines && byte == '"' && std::isalnum(input.peek()) != 0) break;
    quoted = is_quoted_after(text, text.size() - 1, quoted);
    if (text.size() < kPartBytes || spans_lines || !has(",; \t", byte)) continue;
    // A cut within "1,009" would hide its groups, so a better place is sought first.
    if (text.size() > kPartBytes + 64 || !(quoted || is_digit(text.end()[-2]))) return false;
  }
  if (quoted) throw Fault(start, "a quoted cell runs past its line, and is never closed");
  if (text.size() > 2 * kPartBytes) throw Fault(start, "this is too long to be a number");
  return true;
}

void remove_notation(Line& line) {
  static const std::regex notation(
      R"(\b(np\.)?(array|c|u?int\d\d?|float64|List|Vec|Vecsmall|set|tensor)(?=\(($|[\[{ \d])))"
      R"(|(Name: [^,]{0,80}, )?dtype[=:] ?[\w.]{1,20})"  // what NumPy and pandas add
      R"(|\[,\d{1,9}\]|~$| \\$)");  // R's column labels, GP's column vector, a continued line
  static const std::regex name(
      R"( *\{?['A-Za-z_%$]([^=",]|, ?\w+>)*?(=|<-|:) *(?=[\[({][\[({ "']*(\d|$)))");
  static const std::regex position(R"( *\[\d+,?\](?= +[^ \[][^\[]*$))");
  std::string& text = line.text;
  if (text.starts_with("\ufeff")) text.erase(0, 3);  // its own, or that of a file joined to it
  if (text.starts_with('|')) text.erase(0, 1);       // a table's left border
  if (has(text, "---") && text.find_first_not_of("-+|: ") == kNone) text.clear();
  if (text.find_first_of("[{~\\") != kNone || text.find('(', 1) != kNone || has(text, "dtype")) {
    text = std::regex_replace(text, notation, "");
    const std::size_t name_size = line.depth == 0 ? match_length(text, name) : 0;
    line.is_named = name_size != 0;
    line.label = text.substr(0, match_length(text, position));
    text.erase(0, name_size + line.label.size());
  }
  const std::size_t end = text.find_first_not_of("0123456789");
  if (end == 0 || end == kNone || text[end] != ':' || is_digit(text[end + 1])) return;
  line.label = text.substr(0, end + 1);
  text[end] = '\t';
}

}  // namespace

bool read_line(Input& input, Line& line) {
  while (input.peek() != EOF) {
    const bool continues = !line.is_whole && line.number == input.line;
    line = {.number = input.line, .depth = line.end_depth, .end_depth = line.end_depth};
    line.is_whole = scan(input, line.text) && !continues;
    remove_notation(line);
    line.opens = line.text.find_first_of("([{") == line.text.find_first_not_of(" \t");
    // The brackets in a title or a label need not be balanced.
    for (const char byte : line.depth != 0 || line.opens ? line.text : "") {
      if (byte == '(' || byte == '[' || byte == '{') ++line.end_depth;
      if ((byte == ')' || byte == ']' || byte == '}') && line.end_depth != 0) --line.end_depth;
    }
    if (!std::ranges::all_of(line.text, is_separator)) return true;
  }
  return false;
}

}  // namespace warpsieve::lists
