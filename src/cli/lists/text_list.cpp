// Takes the entries from the lines of a text, in the layout that its first lines have.
#include "cli/lists/lines.hpp"

namespace warpsieve::lists {
namespace {

constexpr std::size_t kSampleLines = 200;
constexpr std::size_t kSampleBytes = 256 * kKiB;
constexpr std::chrono::milliseconds kWaitForSecondRow{500};

struct RowReader {
  const Choice& choice;
  Layout layout;
  std::vector<u128> numbers;  // read, and not yet passed on
  std::optional<Line> closing;
  std::optional<u128> next_row;
  std::optional<bool> is_named;  // as the first row is

  RowReader(Lines sample, const Choice& column) : choice(column), layout(sample, column) {
    for (const Line& row : sample.subspan(layout.headings)) read(row);
  }

  void read(const Line& line) {
    if (closing) throw Fault(closing->number, "{} is not a number", quote(closing->text));
    if (is_named && layout.is_closing(line)) return void(closing = line);
    if (is_named && line.depth == 0 && (*is_named || line.is_named))
      throw Fault(line.number, "a second list starts here");
    is_named = is_named.value_or(line.is_named);
    if (!choice && !line.label.empty())
      throw Fault(line.number, "{} may be an entry, or {}", quote(line.label),
                  line.label.ends_with(':')
                      ? "a label\nUse --column 1 for it alone, or --column all for every number."
                      : "a position as R prints it\nUse --column all for the numbers after it.");
    if (layout.column) return read_row(line, *layout.column);
    layout.check_groups(line);
    for (const std::string_view word : split_words(line.text)) add(word, line);
  }

  void read_row(const Line& line, std::size_t column) {
    static const std::regex total("(total|sum|grand total):?$", std::regex::icase);
    const Cells cells = split_cells(line.text, layout.delimiter);
    if (!line.is_whole) throw Fault(line.number, "this is too long for a row of a table");
    if (cells.size() > layout.width && line.label.empty())
      throw Fault(line.number, "this row has {} columns, not {}", cells.size(), layout.width);
    // Between blanks, a missing cell would shift the rest.
    const bool may_shift = layout.delimiter == kBlanks && line.label.empty();
    if (cells.size() < (may_shift ? layout.width : column + 1) || cells[column].empty())
      throw Fault(line.number, "a cell of this row is missing");
    if (!starts_like_number(cells[0]) && match_length(cells[0], total) != 0)
      throw Fault(line.number, "this row looks like a total, not an entry; remove it");
    const u128 row = layout.has_row_numbers ? parse_cell(cells[0], line.number) : 0;
    if (layout.has_row_numbers && row != std::exchange(next_row, row + 1).value_or(row))
      throw Fault(line.number, "the first column stops numbering; use --column {}", column + 1);
    add(cells[column], line);
  }

  void add(std::string_view cell, const Line& line) {
    const bool is_quoted = cell.data() != line.text.data() && cell.data()[-1] == '"';
    numbers.push_back(parse_cell(cell, line.number, is_quoted));
  }
};

// If the first lines spoil a list that reads well without them, the refusal names that --skip.
RowReader read_sample(Lines sample, const Choice& choice) try {
  return {sample, choice};
} catch (Fault& fault) {
  for (std::size_t skip = 1; skip < sample.size() && skip < 50 && !has(fault.text, '\n'); ++skip) {
    try {
      if (RowReader(sample.subspan(skip), choice).layout.headings != 0 && !choice) continue;
      fault.text += fmt::format("\nUse --skip {} to leave out the start.", sample[skip].number - 1);
    } catch (const Fault&) {  // more lines may have to go
    }
  }
  throw;
}

}  // namespace

void read_text(Input& input, const Choice& choice, const Entries& entries) {
  std::vector<Line> sample;
  std::vector<u128> given;  // the entries of the sample that have been passed on
  const auto pass_on = [&](const RowReader& reader) {
    if (std::ranges::mismatch(given, reader.numbers).in1 != given.end())
      throw Fault(sample.back().number, "this turns out to be a table; use --column N or all");
    std::ranges::for_each(std::span(reader.numbers).subspan(given.size()), entries.add);
    given = reader.numbers;
  };
  const std::function<void()> flush = std::exchange(input.on_idle, [&] {
    try {
      const RowReader reader = read_sample(sample, choice);
      // A first line of two numbers may be a numbered row, which only the next line shows.
      const bool is_pair = reader.layout.width == 2 && given.empty() && !reader.layout.column;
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

  RowReader reader = read_sample(sample, choice);
  std::ranges::for_each(reader.layout.notes, entries.note);
  for (pass_on(reader); read_line(input, line);
       std::ranges::for_each(reader.numbers, entries.add)) {
    reader.numbers.clear();
    reader.read(line);
  }
  if (line.end_depth != 0 && !reader.layout.column)
    throw Fault(0, "ends before its brackets close");
  if (const std::optional<Line>& last = reader.closing)
    entries.note({last->number, "{} is taken as a closing line", quote(last->text)});
}

}  // namespace warpsieve::lists
