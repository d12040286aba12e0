#include "cli/lists/read_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <deque>

#include "cli/lists/binary_list.hpp"
#include "cli/lists/shape.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::lists {
namespace {

constexpr std::size_t kSampleLines = 200;
constexpr std::size_t kBatchSize = 1U << 18;

bool names_a_total(std::string_view cell) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return is_same_word(cell, "total") || is_same_word(cell, "sum") ||
         is_same_word(cell, "grand total");
}

// Takes the numbers from lines of a known shape.
class RowReader {
 public:
  RowReader(const Shape& shape, const NumberSink& sink) : shape_(shape), sink_(sink) {}

  void read(Line line) {
    u64 number = 0;
    const auto [end, error] = std::from_chars(line.text.begin(), line.text.end(), number);
    if (error == std::errc() && end == line.text.end() && !shape_.column) return add(number);

    line.text = content_of(line.text);
    if (line.text.empty()) return;
    refuse_doubtful_groups(line, shape_);
    shape_.column ? read_row(line) : read_words(line);
  }

  void flush() {
    if (!batch_.empty()) sink_(batch_);
    batch_.clear();
  }

 private:
  void add(u64 number) {
    batch_.push_back(number);
    if (batch_.size() == kBatchSize) flush();
  }

  static u64 parse(std::string_view cell, const Line& line) {
    try {
      return parse_cell(cell, line.text);
    } catch (const RequestError& error) {
      throw LineFault{line.number, fmt::format("{} {}", quote(cell), error.what())};
    }
  }

  void read_words(const Line& line) {
    split_words(line.text, cells_);
    if (cells_.size() > 1 &&
        line.text.find(fmt::format("[{}] ", cells_[0])) == line.text.find_first_not_of(' ') &&
        line.text.find('[', line.text.find(']')) == std::string::npos) {
      throw LineFault{
          line.number,
          fmt::format("[{}] may be a number, or a position as R prints it; remove it", cells_[0])};
    }
    for (const std::string_view word : cells_) add(parse(word, line));
  }

  void read_row(const Line& line) {
    if (!line.is_whole) throw LineFault{line.number, "this is too long for a row of a table"};
    split_cells(line.text, shape_.delimiter, cells_);
    if (cells_.size() > shape_.columns) {
      throw LineFault{line.number, fmt::format("this row has {} columns, and the first has {}",
                                               cells_.size(), shape_.columns)};
    }
    if (!cells_.empty() && names_a_total(cells_.front()))
      throw LineFault{line.number, "this row looks like a total, not an entry; remove it"};
    // Between blanks, a missing cell would shift the rest.
    const std::size_t least =
        std::max(shape_.delimiter == kBlanks ? shape_.columns : 0, *shape_.column + 1);
    if (cells_.size() < least || cells_[*shape_.column].empty())
      throw LineFault{line.number, std::ranges::count(line.text, '"') % 2 == 0
                                       ? "a cell of this row is missing"
                                       : "a quoted cell runs past the end of its line"};
    if (shape_.first_numbers_rows) {
      const u64 row = parse(cells_[0], line);
      if (row != next_row_.value_or(row)) {
        throw LineFault{
            line.number,
            fmt::format(
                "the first column stops numbering the rows here\nTo read on, use --column {}.",
                *shape_.column + 1)};
      }
      next_row_ = row + 1;
    }
    add(parse(cells_[*shape_.column], line));
  }

  const Shape& shape_;
  const NumberSink& sink_;
  Cells cells_;
  std::vector<u64> batch_;
  std::optional<u64> next_row_;
};

void note_what_is_left_out(const Shape& shape, std::span<const Line> sample, const ListFile& file,
                           const std::string& name) {
  for (const Line& title : sample.first(shape.title_lines)) {
    file.note(fmt::format("{}, line {}: {} is taken as a heading", name, title.number,
                          quote(title.text)));
  }
  if (sample.empty()) file.note(fmt::format("{} holds no numbers", name));
  if (shape.column && !file.column && shape.columns > 1) {
    file.note(fmt::format("{}: reading column {} of {}{}", name, *shape.column + 1, shape.columns,
                          shape.first_numbers_rows ? ", as the first only numbers the rows" : ""));
  }
}

void read_text(Source& source, Encoding encoding, const ListFile& file, const NumberSink& sink) {
  TextLines lines(source, encoding);
  std::deque<std::string> texts;
  std::vector<Line> sample;
  while (sample.size() < kSampleLines && (sample.empty() || sample.back().is_whole)) {
    std::optional<Line> line = lines.next();
    if (!line) break;
    if (content_of(line->text).empty()) continue;
    line->text = texts.emplace_back(content_of(line->text));
    sample.push_back(*line);
  }
  const Shape shape = find_shape(sample, file.column);
  note_what_is_left_out(shape, sample, file, source.name());

  RowReader reader(shape, sink);
  for (const Line& line : std::span(sample).subspan(shape.title_lines)) reader.read(line);
  while (const std::optional<Line> line = lines.next()) reader.read(*line);
  reader.flush();
}

}  // namespace

void read_list(const ListFile& file, const NumberSink& sink) {
  Source source(file.path);
  const bool is_binary = is_npy(source) || file.path.ends_with(".u64");
  if (const auto encoding = is_binary ? std::nullopt : encoding_of(source.ahead())) {
    try {
      return read_text(source, *encoding, file, sink);
    } catch (const LineFault& fault) {
      throw RequestError(fmt::format("{}, line {}: {}", source.name(), fault.line, fault.cause));
    }
  }
  if (file.column.value_or("all") != "all")
    throw RequestError(fmt::format("{} is not text, so it has no columns", source.name()));
  is_npy(source) ? read_npy(source, sink) : read_u64(source, sink);
}

}  // namespace warpsieve::lists
