// Finds a text's headings and its column in its first lines, and takes the entries from its rows.
#include <fmt/ranges.h>

#include <set>

#include "cli/lists/reader.hpp"

namespace warpsieve::lists {
namespace {

using std::ranges::for_each;
using Lines = std::span<const Line>;

constexpr u64 kSampleLines = 200, kSampleBytes = 256 * kKiB;
constexpr std::chrono::milliseconds kWaitForSecondRow{500};

// For each word: '9' for a number or a missing value, 'x' for other digits, as in x9 or a date, and
// 'a' for text.
std::string kinds_of(Text text) {
  static const Pattern number(
      R"([-+.]?\d[^-/:]*$|#[A-Z]{3}|(#?N/A|n/a|<?NA>?|NaN|nan|null|NULL|None|-?[Ii]nf|\.\.\.)$)");
  std::string kinds;
  for (const Text word : split_words(text)) {
    const bool is_text = !any_of(word, is_digit) || count_if(word, is_letter) >= 3;
    const bool is_full_width = word >= "０" && word < "：";  // digits, which reading will refuse
    kinds += number(word) || is_full_width ? '9' : is_text ? 'a' : 'x';
  }
  return kinds;
}

bool has_words(Text text) { return kinds_of(text).find_first_not_of('9') != kNone; }
bool is_value(Text cell) { return !cell.empty() && !has_words(cell); }
bool ends_series(const Line& line) { return line.text.starts_with("dtype: "); }
bool is_only_text(Text kinds) { return has(kinds, 'a') && !has(kinds, '9'); }

std::optional<Entry> entry_of(Text word) try {
  return parse_cell(word, 0, kMostBits);
} catch (const Fault&) {
  return std::nullopt;  // reading the row will name the word
}

std::optional<u128> value_of(Text word) {
  const std::optional<Entry> entry = entry_of(word);
  return entry && entry->index() == 0 ? std::optional(get<u128>(*entry)) : std::nullopt;
}

// pandas and R print each name flush with the right of its column, and none above the index.
// Returns how many cells of the row are such an index.
u64 printed_index(Text header, const Line& row) {
  if (header.size() != row.text.size() || has(header, '|')) return 0;
  const char* first_name = &row.text[header.find_first_not_of(' ')];
  return count_if(row.cells(kBlanks), [&](auto cell) { return cell.end() <= first_name; });
}

// pandas names columns 0, 1, 2, ... by default.
bool has_default_names(Text text) {
  u64 name = 0;
  return !any_of(split_words(text), [&](auto word) { return word != std::to_string(name++); });
}

// The header n, p1, p2, ... of our own CSV.
bool names_own_matches(const Cells& header) {
  for (u64 i = 0; i < header.size(); ++i)
    if (!chooses(i == 0 ? "n" : fmt::format("p{}", i), header[i])) return false;
  return header.size() > 1;
}

// `lines` starts with the line in question.
bool is_title(Lines lines) {
  static const Pattern names(R"(("",)?"?[A-Za-z]\w*("|("?[,;\t]"?[A-Za-z]\w*)+"?)$)");  // p1,p2
  static const Pattern list_name(R"(\D.*(=|<-) *$)");
  static const Pattern thousands(R"((\d)(,\d{3}| 000){1,6}(?!\d))");
  static const Pattern set_off(R"(.*([:=,;|\t\[{]|\S  )[ "]*\d+[ "]*([,;|\t\]}]|$))");
  if (lines[0].is_named || !lines[0].is_whole || !lines[0].label.empty()) return false;
  const std::string text = regex_replace(lines[0].text, thousands, "$1");
  const std::string kinds = kinds_of(text);
  const bool is_printed = lines.size() > 1 && printed_index(text, lines[1]);
  if (list_name(text)) return true;
  if (has_default_names(text))
    return is_printed || has(",;|\t", text[text.find_first_not_of(' ')]) ||
           (lines[0].number == 1 && text.ends_with('|'));
  if (!has(kinds, '9') && (has(kinds, 'a') || is_printed || names(text))) return true;
  if (lines.size() == 1 || has(kinds, "99")) return false;
  const std::string below = kinds_of(regex_replace(lines[1].text, thousands, "$1"));
  const bool is_apart = lines[1].number > lines[0].number + 1;
  if (kinds == below || (!is_apart && set_off(text))) return false;
  const int signs = int{std::ranges::count(kinds, 'a') >= 2} + int{kinds.starts_with('a')};
  return signs >= (is_apart || is_only_text(below) ? 1 : 2);
}

// The first of these that splits the first row, and one of the next two if there are two.
char delimiter_of(Lines rows) {
  for (const char delimiter : Text(rows.empty() ? "" : "\t|;,")) {
    const auto splits = [&](u64 row) { return rows[row].cells(delimiter).size() > 1; };
    if (splits(0) && (rows.size() < 3 || splits(1) || splits(2))) return delimiter;
  }
  return kBlanks;
}

// A row with labels and a bad cell looks like a title. So the header is the line that has the
// chosen name, or else the topmost that is as wide as such a row, and all below it are rows.
u64 count_headings(Lines sample, const Choice& choice) {
  u64 titles = 0;
  while (titles < sample.size() && is_title(sample.subspan(titles))) ++titles;
  const char delimiter = delimiter_of(sample.subspan(titles));
  const auto cells = [&](u64 i) { return sample[i].cells(delimiter); };
  for (u64 i = std::min<u64>(titles + 1, sample.size()); i-- > 0;)
    if (any_of(cells(i), std::bind_front(chooses, choice)) && !any_of(cells(i), is_value) &&
        !printed_index(sample[i].text, sample.back()))
      return i + 1;
  if (titles == sample.size() || !has_words(sample[titles].text)) return titles;

  const u64 row = titles;
  while (titles > 0 && any_of(cells(titles - 1), is_value) && has_words(cells(titles - 1)[0]))
    --titles;
  const auto is_prose = [&](u64 i) { return has(sample[i].text, ", "); };
  for (u64 i = 0; i < titles && delimiter != kBlanks; ++i)
    if (cells(i).size() >= cells(row).size() && (!is_prose(i) || is_prose(row))) return i + 1;
  return titles;
}

// Two rows could count up by chance, unless they start where counting does.
bool is_numbered(Lines rows, char delimiter, bool has_header) {
  std::optional<u128> first;
  for (u64 i = 0; i < rows.size() && i < 3; ++i) {
    const Cells cells = rows[i].cells(delimiter);
    if (i == 0 && cells.size() > 1) first = value_of(cells[0]);
    if (!first || value_of(cells[0]) != *first + i) return false;
  }
  return rows.size() >= 3 || (first <= 1U && (rows.size() == 2 || has_header));
}

// The runs of digits that the separator joins, such as 1,009 and 2,3,5, unless they are quoted.
Cells find_runs(const std::string& text, char separator) {
  Cells runs;
  for (u64 start = 0, end = 0; (start = text.find_first_of(kDigits, end)) != kNone;) {
    for (end = start; is_digit(text[end + (text[end] == separator ? 1 : 0)]);) ++end;
    const Text run(&text[start], end - start);
    const bool is_quoted = start != 0 && text[start - 1] == '"' && text[end] == '"';
    if (has(run, separator) && !is_quoted) runs.push_back(run);
  }
  return runs;
}

// A separator is sure where it cannot be grouping digits. Programs write no groups within
// brackets, and a lone line such as "97 101" was typed, so there only a leading zero is a doubt.
bool is_sure(char separator, Lines rows) {
  const bool is_typed = rows.size() == 1 && rows[0].text.find_first_of(",;\t") == kNone;
  for (const Line& row : rows) {
    const bool is_plain = row.depth != 0 || row.opens || is_typed;
    for (const Text run : find_runs(row.text, separator))
      if (!is_grouped(run) || (is_plain && !has(run, std::string{separator, '0'}))) return true;
  }
  return false;
}

struct RowReader {
  const Choice& choice;
  u32 bits;
  std::optional<u64> column;  // with none, every word is an entry
  char delimiter = kBlanks;
  u64 width = 0;
  u64 index = 0;                 // the columns at the left that pandas or R added
  bool has_members = false;      // the rows are matches in our own CSV, and their n is left out
  bool has_labels = false;       // the first row has words
  std::optional<u128> next_row;  // the number that the first column must have next
  std::string doubtful;          // the separators that might group digits instead
  std::vector<Message> notes;
  std::vector<Entry> numbers;  // read, and not yet passed on
  std::optional<Line> closing;
  std::optional<bool> is_named;  // as the first row is

  RowReader(Lines sample, const Input& input) : choice(input.choice), bits(input.bits) {
    static const Pattern own_header(
        R"(\w+(\t\w+)+$|(prime|tuplet)$|(n|x|gap|residue|number|\w*prime)(,\w+)+$)");
    const Lines headings = sample.first(count_headings(sample, choice));
    const Lines rows = sample.subspan(headings.size());
    for (const Line& line : headings)
      notes.push_back({line.number, "{} is taken as a heading", quote(line.text)});
    if (rows.empty() && !sample.empty() && !own_header(sample.back().text))
      throw Fault(sample[0].number, "no list of numbers follows {}", quote(sample[0].text));
    if (!rows.empty() && choice != "all") lay_out(headings, rows);
    for (const Line& row : rows) read(row);
  }

  void lay_out(Lines headings, Lines rows) {
    // A first row that ends in an empty cell hides the layout.
    const char end = rows[0].text.back();
    if (rows.size() > 1 && has(",;\t", end) &&
        rows[0].cells(end).size() < rows[1].cells(end).size())
      rows = rows.subspan(1);
    const Line& first = rows[0];
    const bool is_series = ends_series(rows.back()) && !first.opens;
    has_labels = has_words(first.text);
    if (rows.size() > 1 && is_closing(rows.back())) rows = rows.first(rows.size() - 1);
    Line names;
    for (const Line& line : headings)  // an index's own name stands below the others
      if (index == 0) index = printed_index((names = line).text, first);
    delimiter = is_series || index != 0 ? kBlanks : delimiter_of(rows);
    if (has(",;\t", end) && names.text[0] == end) delimiter = end;
    width = first.cells(delimiter).size();

    Cells header = names.cells(delimiter);
    const bool is_quoted = names.text[0] == '"' && first.text[0] == '"';  // as R writes row names
    if (header.size() + 1 == width && (is_quoted || (choice && is_numbered(rows, delimiter, true))))
      index = 1;
    if (is_series) index = width - 1;
    header.insert(header.begin(), index, "");
    if (delimiter == kBlanks ? header.size() != width : header.size() < width) header.clear();
    while (index < header.size() && header[index].empty()) ++index;
    width = std::max<u64>(width, header.size());
    if (header.size() < 2 && rows.size() > 1 && !first.opens) check_first_row(rows);
    if (choice) return find_column(header, first.number);
    if ((has_members = names_own_matches(header)))
      return notes.push_back({first.number, "reading the members, and not the n"});
    const bool has_one_name = names.cells(kBlanks).size() == 1 && names.text.back() != ':';
    if (first.label.empty())
      choose_column(rows, header, has_one_name && width == 2 && !first.opens);
  }

  void find_column(const Cells& header, u64 line) {
    const auto is_chosen = std::bind_front(chooses, choice);
    const auto found = count_if(header, is_chosen);
    u128 at = value_of(*choice).value_or(0) - 1;
    if (at >= width && found == 1) at = std::ranges::find_if(header, is_chosen) - header.begin();
    if (at < width) return void(column = at);
    const auto names = ", or one of " + quote(fmt::to_string(fmt::join(header, ", ")));
    throw Fault(line, "there is {} column {}; give 1 to {}{}", found == 0 ? "no" : "more than one",
                quote(*choice), width, header.empty() ? "" : names);
  }

  // Default names cannot be told from entries, unless the rows go on counting.
  void check_first_row(Lines rows) {
    const Lines below = rows.subspan(1);
    std::string all;
    for (const Line& row : rows) all += row.text + ' ';
    if (has_default_names(all) || is_numbered(rows, delimiter, false)) return;
    const bool is_count = !choice && width == 1 && is_numbered(below, delimiter_of(below), false);
    if (is_count || (has_default_names(rows[0].text) && split_words(below[0].text).size() > 1))
      throw Fault(rows[0].number, "this may be entries, a header or a count\nRemove it{}.", kOrAll);
    if (rows[0].cells(delimiter).back() == "0")
      notes.push_back({rows[0].number, "0 is taken as a value, though pandas names a column so"});
  }

  // A table must have one column of numbers, beside its index or its row numbers.
  void choose_column(Lines rows, const Cells& header, bool lacks_name) {
    // A printed Series, a row name of R, or pandas' CSV with the index 0 or a floating-point value.
    static const Pattern indexed(
        R"(\d\S*( {1,3}\S+)* {4,}[\d.]+$|("\d+"[ ,;\t]\d+|0[,\t]\d+|\d+[,\t]\d+\.0)$)");
    const Line& first = rows[0];
    // Between blanks, a title cannot be told from a header.
    const bool has_header =
        index != 0 || (header.size() > 1 && delimiter != kBlanks && first.text[0] != '(');
    const bool is_wrapped = any_of(rows, [](const Line& row) { return row.depth && !row.opens; });
    const bool counts_up = is_numbered(rows, delimiter, !header.empty());
    const bool is_lone_row = !header.empty() || delimiter == '\t';
    const bool is_labelled =
        has_labels && (rows.size() > 1 ? has_words(rows[1].text) : is_lone_row);
    const bool is_table = first.is_whole && !is_wrapped && (has_header || is_labelled || counts_up);
    for (const char mark : {',', ' '})
      if (!(mark == delimiter ? has_header : is_table) && !is_sure(mark, rows)) doubtful += mark;
    for (const Line& row : rows) check_groups(row);
    if (!is_table && (is_wrapped || !(lacks_name || indexed(first.text) || is_unsorted(rows))))
      return;

    std::set<u64> columns;
    for (const Line& row : rows) {
      const Cells cells = row.cells(delimiter);
      for (u64 i = index; i < cells.size() && i < width; ++i)
        if (is_value(cells[i]) && (starts_like_number(cells[i]) || !has_labels)) columns.insert(i);
    }
    if (counts_up && columns.size() > 1 && columns.erase(0))
      next_row = value_of(first.cells(delimiter)[0]);
    if (columns.size() > 1 || (columns.empty() && index != 0 && has_labels))
      throw Fault(first.number, "this looks like a table of {} columns\n{}{}.", width, kPick,
                  has_labels ? "" : kOrAll);
    column = columns.empty() ? width - 1 : *columns.begin();
    notes.push_back({first.number, "reading column {} of {}{}", *column + 1, width,
                     next_row ? ", as the first only numbers the rows" : ""});
  }

  // Rows of equally many numbers, but for the last, are a table unless they ascend or are tuplets.
  bool is_unsorted(Lines rows) {
    if (width < 2 || rows.size() < 2 || rows[0].text[0] == '(') return false;
    std::vector<Entry> values;
    for (const Line& row : rows) {
      if (row.cells(delimiter).size() != width && &row != &rows.back()) return false;
      for (const Text cell : row.cells(delimiter))
        if (const auto value = entry_of(cell)) values.push_back(*value);
    }
    if (!std::ranges::is_sorted(values)) return true;
    notes.push_back({rows[0].number, "reading all {} columns, row by row", width});
    return false;
  }

  // Whether a line has words and no digits, such as "end.", and cannot be one of the rows.
  bool is_closing(const Line& line) const {
    if (ends_series(line)) return true;
    if (any_of(line.text, is_digit) || has_labels || index != 0 || line.depth != 0) return false;
    return any_of(line.text, is_letter) && is_only_text(kinds_of(line.text));
  }

  void check_groups(const Line& line) const {
    for (const char separator : doubtful)
      for (const Text run : find_runs(line.text, separator))
        if (is_grouped(run))
          throw Fault(line.number, "{} may be one number or several\nWrite it in digits alone{}.",
                      quote(run), kOrAll);
  }

  void read(const Line& line) {
    if (closing) throw Fault(closing->number, "{} is not a number", quote(closing->text));
    if (is_named && is_closing(line)) return void(closing = line);
    if (is_named && line.depth == 0 && (*is_named || line.is_named))
      throw Fault(line.number, "a second list starts here");
    is_named = is_named.value_or(line.is_named);
    if (!choice && !line.label.empty())
      throw Fault(line.number, "{} may be an entry, a label, or a position as R prints it\n{}{}.",
                  quote(line.label), kPick, kOrAll);
    if (column) return read_row(line, *column);
    for (u64 at = 1; has_members && at < width; ++at) read_row(line, at);
    if (has_members) return;
    check_groups(line);
    for (const Text word : split_words(line.text)) add(word, line);
  }

  void read_row(const Line& line, u64 at) {
    static const Pattern total("(total|sum|grand total):?$", std::regex::icase);
    const Cells cells = line.cells(delimiter);
    if (!line.is_whole) throw Fault(line.number, "this is too long for a row of a table");
    if (is_letter(*cells[0].data()) && total(cells[0]))
      throw Fault(line.number, "this row looks like a total, not an entry; remove it");
    if (cells.back() == "..." || cells[0] == "#")
      throw Fault(line.number, "some entries were not printed");
    // Between blanks, a missing cell would shift the rest. The first and the last stay in place.
    const bool is_last = delimiter == kBlanks && index != 0 && at + 1 == width;
    const bool is_first = at == 0 && choice && (width == 1 || line.text[0] != ' ') &&
                          (cells.size() < 2 || !is_grouped({cells[0].begin(), cells[1].end()}));
    if (is_last && cells.size() + index > width) return add(cells.back(), line);
    if (cells.size() > width && !is_first)
      throw Fault(line.number, "this row has {} columns, not {}", cells.size(), width);
    if (cells.size() < (!is_first && delimiter == kBlanks ? width : at + 1) || cells[at].empty())
      throw Fault(line.number, "a cell of this row is missing");
    if (next_row && parse_cell(cells[0], line.number) != Entry((*next_row)++))
      throw Fault(line.number, "the first column stops numbering; use --column {}", at + 1);
    add(cells[at], line);
  }

  void add(Text cell, const Line& line) {
    const bool is_quoted = cell.data() != line.text.data() && cell.data()[-1] == '"';
    numbers.push_back(parse_cell(cell, line.number, bits, is_quoted));
  }
};

}  // namespace

void read_text(Input& input) {
  std::vector<Line> sample;
  std::vector<Entry> given;  // the entries of the sample that have been passed on
  const auto pass_on = [&](const RowReader& reader) {
    if (std::ranges::mismatch(given, reader.numbers).in1 != given.end())
      throw Fault(sample.back().number, "this turns out to be a table; use --column N or all");
    for_each(std::span(reader.numbers).subspan(given.size()), input.add);
    given = reader.numbers;
  };
  const std::function<void()> flush = std::exchange(input.on_idle, [&] {
    try {
      const RowReader reader(sample, input);
      // A first line of two numbers may be a numbered row, which only the next line shows.
      const bool is_pair = reader.width == 2 && given.empty() && !reader.column;
      if (!is_pair || !input.file.is_readable_within(kWaitForSecondRow)) pass_on(reader);
    } catch (const Fault&) {
      if (!given.empty()) throw;  // otherwise, further lines may settle the doubt
    }
    flush();
  });
  Line line;
  for (u64 size = 0; sample.size() < kSampleLines && size < kSampleBytes && read_line(input, line);)
    size += sample.emplace_back(line).text.size();
  input.on_idle = flush;

  RowReader reader(sample, input);
  for_each(reader.notes, input.note);
  for (pass_on(reader); read_line(input, line);) {
    reader.numbers.clear();
    reader.read(line);
    for_each(reader.numbers, std::ref(input.add));
  }
  if (line.end_depth != 0 && !reader.column) throw Fault(0, "ends before its brackets close");
  if (const auto& last = reader.closing)
    input.note({last->number, "{} is taken as a closing line", quote(last->text)});
}

}  // namespace warpsieve::lists
