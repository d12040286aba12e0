// Finds a list's headings and its column in its first lines.
#include <fmt/ranges.h>

#include <set>

#include "cli/lists/lines.hpp"

namespace warpsieve::lists {
namespace {

using std::ranges::any_of, std::ranges::count, std::ranges::count_if;

// For each word: '9' for a number or a missing value, 'x' for digits in another form, as in x9 or
// a date, and 'a' for text.
std::string kinds_of(std::string_view text) {
  static const std::regex number(R"([-+.]?\d[^-/:]*$|#[A-Z]{3}|(#?N/A|n/a|NA|NaN|nan|null|None)$)");
  std::string kinds;
  for (const std::string_view word : split_words(text)) {
    const bool is_text = !any_of(word, is_digit) || count_if(word, is_letter) >= 3;
    kinds += match_length(word, number) != 0 ? '9' : is_text ? 'a' : 'x';
  }
  return kinds;
}

bool has_words(std::string_view text) { return kinds_of(text).find_first_not_of('9') != kNone; }
bool is_number(std::string_view cell) { return starts_like_number(cell) && !has_words(cell); }
bool is_only_text(std::string_view kinds) { return has(kinds, 'a') && !has(kinds, '9'); }

std::optional<u128> value_of(std::string_view word) try {
  return parse_cell(word, 0);
} catch (const Fault&) {
  return std::nullopt;  // reading the row will name the word
}

// `lines` starts with the line in question.
bool is_title(Lines lines) {
  static const std::regex names(
      R"( *[,;|\t] *0( *[,;|\t] *1( *[,;|\t] *\d+)*)?[ |]*$)"   // pandas' default header
      R"(|("",)?"?[A-Za-z]\w*("|("?[,;\t]"?[A-Za-z]\w*)+"?)$)"  // "V1" or p1,p2
      R"(|\D.*(=|<-) *$)");                                     // the name of the list below
  static const std::regex thousands(R"((\d)(,\d{3}| 000){1,6}(?!\d))");
  static const std::regex set_off(R"(.*[:=,;|\t\[{][ "]*\d+[ "]*([,;|\t\]}]|$))");
  if (lines[0].is_named || !lines[0].is_whole || !lines[0].label.empty()) return false;
  const std::string text = regex_replace(lines[0].text, thousands, "$1");
  const std::string kinds = kinds_of(text);
  if (match_length(text, names) != 0 || is_only_text(kinds)) return true;
  if (lines.size() == 1 || has(kinds, "99")) return false;
  const std::string below = kinds_of(regex_replace(lines[1].text, thousands, "$1"));
  const bool is_apart = lines[1].number > lines[0].number + 1;
  if (kinds == below || (!is_apart && match_length(text, set_off) != 0)) return false;
  const int signs = (count(kinds, 'a') >= 2 ? 1 : 0) + (kinds.starts_with('a') ? 1 : 0);
  return signs >= (is_apart || is_only_text(below) ? 1 : 2);
}

// The first of these that splits the first row, and one of the next two if there are two.
char delimiter_of(Lines rows) {
  for (const char delimiter : std::string_view(rows.empty() ? "" : "\t|;,")) {
    const auto splits = [&](u64 row) { return split_cells(rows[row].text, delimiter).size() > 1; };
    if (splits(0) && (rows.size() < 3 || splits(1) || splits(2))) return delimiter;
  }
  return kBlanks;
}

// A row with labels and a bad cell looks like a title. So the header is the line that has the
// chosen name, or else the topmost that is as wide as such a row, and all below it are rows.
std::size_t count_headings(Lines sample, const Choice& choice) {
  std::size_t titles = 0;
  while (titles < sample.size() && is_title(sample.subspan(titles))) ++titles;
  const char delimiter = delimiter_of(sample.subspan(titles));
  const auto cells = [&](std::size_t i) { return split_cells(sample[i].text, delimiter); };
  const auto is_chosen = [&](std::string_view name) { return equals_ignoring_case(name, *choice); };
  for (std::size_t i = std::min(titles + 1, sample.size()); is_name(choice) && i-- > 0;)
    if (any_of(cells(i), is_chosen) && !any_of(cells(i), is_number)) return i + 1;
  if (titles == sample.size() || !has_words(sample[titles].text)) return titles;

  const std::size_t first_row = titles;
  while (titles > 0 && any_of(cells(titles - 1), is_number)) --titles;
  for (std::size_t i = 0; i < titles && delimiter != kBlanks; ++i) {
    const bool is_prose = has(sample[i].text, ", ") && !has(sample[first_row].text, ", ");
    if (cells(i).size() >= cells(first_row).size() && !is_prose) return i + 1;
  }
  return titles;
}

// Two rows could count up by chance, unless they start where counting does.
bool is_numbered(Lines rows, char delimiter, bool has_header) {
  std::optional<u128> first;
  for (std::size_t i = 0; i < std::min<std::size_t>(rows.size(), 3); ++i) {
    const Cells cells = split_cells(rows[i].text, delimiter);
    if (i == 0 && cells.size() > 1) first = value_of(cells[0]);
    if (!first || cells.empty() || value_of(cells[0]) != *first + i) return false;
  }
  return rows.size() >= 3 || (first <= 1U && (rows.size() == 2 || has_header));
}

// The runs of digits that the separator joins, such as 1,009 and 2,3,5, unless they are quoted.
Cells find_runs(std::string_view text, char separator) {
  Cells runs;
  const auto joins = [&](std::size_t at) { return at + 1 < text.size() && is_digit(text[at + 1]); };
  for (std::size_t start = 0, end = 0; start < text.size(); start = ++end) {
    if (!is_digit(text[start])) continue;
    while (end < text.size() && (is_digit(text[end]) || (text[end] == separator && joins(end))))
      ++end;
    const std::string_view run = text.substr(start, end - start);
    const bool is_quoted = start != 0 && text[start - 1] == '"' && text.substr(end, 1) == "\"";
    if (has(run, separator) && !is_quoted) runs.push_back(run);
  }
  return runs;
}

// A separator is sure where it cannot be grouping digits. Programs write no groups within
// brackets, and a lone line such as "97 101" was typed, so there only a leading zero is a doubt.
bool is_sure(char separator, Lines rows) {
  const bool is_typed = rows.size() == 1 && rows[0].text.find_first_of(",;\t") == kNone;
  return any_of(rows, [&](const Line& row) {
    const bool is_plain = row.depth != 0 || row.opens || is_typed;
    return any_of(find_runs(row.text, separator), [&](std::string_view run) {
      return !is_grouped(run) || (is_plain && !has(run, std::string{separator, '0'}));
    });
  });
}

Fault table_fault(const Line& row, const Layout& table) {
  return {row.number, "this looks like a table of {} columns\nPick one with --column NAME or N{}.",
          table.width, table.has_labels ? "" : ", or take every number with --column all"};
}

std::size_t find_column(const std::string& choice, const Cells& header, u64 width, u64 line) {
  if (const u128 number = value_of(choice).value_or(0); number - 1 < width) return number - 1;
  const auto is_chosen = [&](std::string_view name) { return equals_ignoring_case(name, choice); };
  const auto found = count_if(header, is_chosen);
  if (found == 1) return std::ranges::find_if(header, is_chosen) - header.begin();
  const std::string names = ", or one of " + quote(fmt::to_string(fmt::join(header, ", ")));
  throw Fault(line, "there is {} column {}; give 1 to {}{}", found == 0 ? "no" : "more than one",
              quote(choice), width, header.empty() ? "" : names);
}

}  // namespace

Layout::Layout(Lines sample, const Choice& choice) : headings(count_headings(sample, choice)) {
  static const std::regex own_header(R"(\w+(\t\w+)+$|(prime|tuplet)$)");
  for (const Line& line : sample.first(headings))
    notes.push_back({line.number, "{} is taken as a heading", quote(line.text)});
  Lines rows = sample.subspan(headings);
  if (rows.empty() && headings != 0 && match_length(sample.back().text, own_header) == 0)
    throw Fault(sample[0].number, "no list of numbers follows {}", quote(sample[0].text));
  if (rows.empty() || choice == "all") return;
  has_labels = has_words(rows[0].text);
  if (rows.size() > 1 && is_closing(rows.back())) rows = rows.first(rows.size() - 1);
  delimiter = delimiter_of(rows);
  width = split_cells(rows[0].text, delimiter).size();

  Cells header = headings == 0 ? Cells() : split_cells(sample[headings - 1].text, delimiter);
  if (choice && header.size() + 1 == width && is_numbered(rows, delimiter, true))
    header.insert(header.begin(), "");  // R and pandas give the row numbers no name
  if (delimiter == kBlanks ? header.size() != width : header.size() < width) header.clear();
  width = std::max(width, header.size());
  if (choice) column = find_column(*choice, header, width, rows[0].number);
  if (!choice && rows[0].label.empty()) choose_column(rows, header);
}

// A table must have one column of numbers, row numbers aside.
void Layout::choose_column(Lines rows, const Cells& header) {
  // Between blanks, a title cannot be told from a header.
  const bool has_header = header.size() > 1 && delimiter != kBlanks && rows[0].text[0] != '(';
  const bool is_wrapped = any_of(rows, [](const Line& row) { return row.depth && !row.opens; });
  const bool counts_up = is_numbered(rows, delimiter, !header.empty());
  const bool is_lone_row = !header.empty() || delimiter == '\t';
  const bool is_labelled = has_labels && (rows.size() > 1 ? has_words(rows[1].text) : is_lone_row);
  const bool is_table = rows[0].is_whole && !is_wrapped && (has_header || is_labelled || counts_up);
  for (const char separator : {',', ' '}) {
    const bool is_known = separator == delimiter ? has_header : is_table;
    if (!is_known && !is_sure(separator, rows)) doubtful += separator;
  }
  for (const Line& row : rows) check_groups(row);
  if (!is_table) return is_wrapped ? void() : check_grid(rows);

  std::set<std::size_t> columns;
  for (const Line& row : rows) {
    const Cells cells = split_cells(row.text, delimiter);
    for (std::size_t i = 0; i < std::min(cells.size(), width); ++i)
      if (is_number(cells[i])) columns.insert(i);
  }
  const bool is_unnamed = has_header && header[0].empty();  // as pandas and R write an index
  const bool has_index = (counts_up || is_unnamed) && columns.size() > 1 && columns.erase(0) != 0;
  if (columns.size() > 1) throw table_fault(rows[0], *this);
  column = columns.empty() ? width - 1 : *columns.begin();
  has_row_numbers = has_index && !is_unnamed;
  notes.push_back({rows[0].number, "reading column {} of {}{}", *column + 1, width,
                   has_index ? ", as the first only numbers the rows" : ""});
}

// Rows of equally many numbers, but for the last, are a table unless they ascend or are tuplets.
void Layout::check_grid(Lines rows) {
  const Lines below = rows.subspan(1);
  if (width == 1 && below.size() > 1 && is_numbered(below, delimiter_of(below), false))
    throw Fault(rows[0].number, "this may be an entry, for --column all, or a count of the rows");
  if (width < 2 || rows.size() < 2 || rows[0].text[0] == '(') return;
  std::vector<u128> numbers;
  for (const Line& row : rows) {
    const Cells cells = split_cells(row.text, delimiter);
    if (cells.size() != width && &row != &rows.back()) return;
    for (const std::string_view cell : cells)
      if (const std::optional<u128> value = value_of(cell)) numbers.push_back(*value);
  }
  if (!std::ranges::is_sorted(numbers)) throw table_fault(rows[0], *this);
  notes.push_back({rows[0].number, "reading all {} columns, row by row", width});
}

bool Layout::is_closing(const Line& line) const {
  return !has_labels && line.depth == 0 && !any_of(line.text, is_digit) &&
         any_of(line.text, is_letter) && is_only_text(kinds_of(line.text));
}

void Layout::check_groups(const Line& line) const {
  for (const char separator : doubtful) {
    const Cells runs = find_runs(line.text, separator);
    if (const auto run = std::ranges::find_if(runs, is_grouped); run != runs.end())
      throw Fault(line.number, "{} may be one number or several\n{}", quote(*run),
                  "Write one with digits alone; for several, use --column all or --column N.");
  }
}

}  // namespace warpsieve::lists
