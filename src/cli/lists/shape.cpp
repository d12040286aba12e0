#include "cli/lists/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "warpsieve/errors.hpp"

namespace warpsieve::lists {
namespace {

using Lines = std::span<const Line>;

Cells words_of(const Line& line) {
  Cells words;
  split_words(line.text, words);
  return words;
}

Cells cells_of(const Line& line, char delimiter) {
  Cells cells;
  split_cells(line.text, delimiter, cells);
  return cells;
}

// A line's cells as '9' for each number and 'a' for each other.
std::string pattern_of(const Line& line) {
  std::string pattern;
  for (const std::string_view cell : cells_of(line, delimiter_of(line.text)))
    pattern += starts_like_number(cell) ? '9' : 'a';
  return pattern;
}

bool has_only_numbers(const Line& line) {
  return std::ranges::all_of(words_of(line), starts_like_number);
}

// Whether two lines have a number in the same column. Words in a title do not make columns.
bool are_rows_alike(const Line& line, const Line& next) {
  const std::string own = pattern_of(line);
  const std::string other = pattern_of(next);
  const char delimiter = delimiter_of(line.text);
  if (delimiter != delimiter_of(next.text)) return false;
  if (delimiter == kBlanks && own.size() != other.size() &&
      (own[0] != '9' || has_only_numbers(next)))
    return false;
  for (std::size_t i = 0; i < std::min(own.size(), other.size()); ++i) {
    if (own[i] == '9' && other[i] == '9') return true;
  }
  return false;
}

// A line with words is data if most of it is numbers, if the next is like it, or if it follows a
// header of its width.
bool starts_the_data(Lines sample, std::size_t index) {
  const std::string pattern = pattern_of(sample[index]);
  if (has_only_numbers(sample[index]) || !sample[index].is_whole) return true;
  if (pattern.find('9') == std::string::npos) return false;
  const Cells words = words_of(sample[index]);
  const std::size_t numbers = std::ranges::count_if(words, starts_like_number);
  if (delimiter_of(sample[index].text) != kBlanks && 2 * numbers > words.size()) return true;
  if (2 * numbers > words.size() + 1) return true;
  if (index + 1 < sample.size()) return are_rows_alike(sample[index], sample[index + 1]);
  return index > 0 && pattern_of(sample[index - 1]) == std::string(pattern.size(), 'a');
}

std::optional<u64> try_parse(std::string_view cell, const Line& line) {
  try {
    return parse_cell(cell, line.text);
  } catch (const RequestError&) {
    return std::nullopt;
  }
}

// Two rows could count up by chance, unless they start where counting does.
bool first_column_numbers_rows(Lines rows, char delimiter, bool has_header) {
  std::optional<u64> first;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const Cells cells = cells_of(rows[index], delimiter);
    const std::optional<u64> value =
        cells.size() < (index == 0 ? 2 : 1) ? std::nullopt : try_parse(cells[0], rows[index]);
    if (index == 0) first = value;
    if (!value || *value != *first + index) return false;
  }
  return rows.size() >= 3 || (*first <= 1 && (rows.size() == 2 || has_header));
}

// Rows of equal length are a table, unless their numbers simply run on from one to the next.
bool looks_like_table(Lines rows) {
  const std::size_t width = words_of(rows.front()).size();
  if (rows.size() < 2 || width < 2) return false;
  bool ascends = true;
  u64 previous = 0;
  for (const Line& row : rows) {
    const Cells words = words_of(row);
    if (words.size() != width && &row != &rows.back()) return false;
    for (const std::string_view word : words) {
      const u64 value = try_parse(word, row).value_or(previous);
      ascends &= value >= previous;
      previous = value;
    }
  }
  return !ascends;
}

// A separator is proved by a line in which it stands between digits and cannot be grouping them.
bool is_proved(char separator, Lines rows) {
  return std::ranges::any_of(rows, [&](const Line& row) {
    const Cells cells = cells_of(row, separator);
    return cells.size() > 1 && delimiter_of(row.text) == separator &&
           !find_grouped(row.text, separator);
  });
}

std::size_t chosen_column(const std::string& choice, const Cells& header, const Line& first_row,
                          std::size_t width) {
  const auto same_name = [&](std::string_view name) { return is_same_word(name, choice); };
  if (std::ranges::count_if(header, same_name) > 1)
    throw LineFault{first_row.number,
                    fmt::format("several columns are named {}; give a number", quote(choice))};
  if (const auto named = std::ranges::find_if(header, same_name); named != header.end())
    return named - header.begin();
  std::size_t number = 0;
  const char* const end = choice.data() + choice.size();
  if (std::from_chars(choice.data(), end, number).ptr == end && number >= 1 && number <= width)
    return number - 1;
  const std::string names =
      header.empty()
          ? ""
          : fmt::format(", or one of {}", quote(fmt::format("{}", fmt::join(header, ", "))));
  throw LineFault{first_row.number, fmt::format("there is no column {}; give 1 to {}{}",
                                                quote(choice), width, names)};
}

// The last heading that has a column of this name. Words in a title do not make columns.
std::optional<std::size_t> heading_with(const std::string& name, Lines headings) {
  for (std::size_t index = headings.size(); index-- > 0;) {
    const char delimiter = delimiter_of(headings[index].text);
    const Cells cells = cells_of(headings[index], delimiter);
    if (delimiter == kBlanks && cells.size() > 1) continue;
    for (const std::string_view cell : cells) {
      if (is_same_word(cell, name)) return index;
    }
  }
  return std::nullopt;
}

// The one column, row numbers aside, that holds numbers.
std::size_t only_column(Lines rows, const Shape& shape) {
  std::vector<bool> has_numbers;
  for (const Line& row : rows) {
    const Cells cells = cells_of(row, shape.delimiter);
    has_numbers.resize(std::max(has_numbers.size(), cells.size()));
    for (std::size_t i = shape.first_numbers_rows ? 1 : 0; i < cells.size(); ++i) {
      if (starts_like_number(cells[i])) has_numbers[i] = true;
    }
  }
  if (std::ranges::count(has_numbers, true) == 1)
    return std::ranges::find(has_numbers, true) - has_numbers.begin();
  throw LineFault{rows.front().number,
                  fmt::format("this looks like a table of {} columns\nPick one with --column NAME "
                              "or --column N, or take every number with --column all.",
                              has_numbers.size())};
}

}  // namespace

void refuse_doubtful_groups(const Line& line, const Shape& shape) {
  for (const char separator : shape.doubtful_separators) {
    if (const auto grouped = find_grouped(line.text, separator)) {
      throw LineFault{line.number, fmt::format("{} may be one number or several\nWrite one with "
                                               "digits alone; for several, use --column all.",
                                               quote(*grouped))};
    }
  }
}

Shape find_shape(Lines sample, const std::optional<std::string>& column) {
  Shape shape;
  while (shape.title_lines < sample.size() && !starts_the_data(sample, shape.title_lines))
    ++shape.title_lines;
  // Below a header that the user has named, a row with a bad cell must not pass for a heading.
  const bool is_name = column && *column != "all" && !starts_like_number(*column);
  const auto named =
      is_name ? heading_with(*column, sample.first(shape.title_lines)) : std::nullopt;
  if (named) shape.title_lines = *named + 1;

  const Lines rows = sample.subspan(shape.title_lines);
  if (rows.empty() && !sample.empty())
    throw LineFault{sample.front().number,
                    fmt::format("{} is not a number, and no list of numbers follows",
                                quote(sample.front().text))};
  if (rows.empty() || column == "all") return shape;

  shape.delimiter = delimiter_of((named ? sample[*named] : rows.front()).text);
  const std::size_t width = cells_of(rows.front(), shape.delimiter).size();
  Cells header =
      shape.title_lines == 0 ? Cells() : cells_of(sample[shape.title_lines - 1], shape.delimiter);
  const bool is_title = shape.delimiter == kBlanks ? header.size() != width : header.size() < width;
  if (is_title && !named) header.clear();
  shape.columns = std::max(width, header.size());
  if (column) {
    shape.column = chosen_column(*column, header, rows.front(), shape.columns);
    return shape;
  }

  const bool has_header = header.size() >= 2;
  for (const char separator : {',', ' '}) {
    // A lone line such as "97 101" is what a user types.
    const bool is_typed =
        separator == ' ' && rows.size() == 1 && rows.front().text.find(" 0") == std::string::npos;
    const bool by_header = has_header && separator == shape.delimiter && separator != ' ';
    if (!is_typed && !by_header && !is_proved(separator, rows))
      shape.doubtful_separators += separator;
  }
  if (!std::ranges::all_of(rows, &Line::is_whole)) return shape;

  shape.first_numbers_rows = first_column_numbers_rows(rows, shape.delimiter, has_header);
  const bool has_words = !has_only_numbers(rows.front());
  if (has_words && rows.size() == 1 && !has_header) return shape;  // the reader will name the word
  if (shape.first_numbers_rows || has_header || has_words || looks_like_table(rows)) {
    if (shape.delimiter != kBlanks) std::erase(shape.doubtful_separators, ' ');
    for (const Line& row : rows) refuse_doubtful_groups(row, shape);
    shape.column = only_column(rows, shape);
  }
  return shape;
}

}  // namespace warpsieve::lists
