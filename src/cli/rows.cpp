#include "cli/rows.hpp"

#include <fmt/format.h>

#include <utility>

#include "cli/output.hpp"

namespace warpsieve::cli {

void Rows::start_row() {
  if (buffer_.size() >= 64 * kKiB) flush();
  if (is_json_) buffer_ += opening_.empty() ? ", " : std::exchange(opening_, {});
}

void Rows::append(u64 number) {
  const fmt::format_int digits(number);
  if (is_json_) buffer_ += '"';
  buffer_.append(digits.data(), digits.size());
  if (is_json_) buffer_ += '"';
}

void Rows::add(std::initializer_list<Cell> cells) {
  start_row();
  for (const Cell& cell : cells) {
    if (is_json_)
      buffer_.append(&cell == cells.begin() ? "{\"" : ", \"").append(cell.name).append("\": ");
    if (!cell.is_answer) {
      append(cell.value);
    } else if (is_json_) {
      buffer_ += cell.value != 0 ? "true" : "false";
    } else {
      buffer_ += cell.value != 0 ? "yes" : "no";
    }
    const bool is_last = &cell + 1 == cells.end();
    if (is_last || !is_json_) buffer_ += is_json_ ? '}' : is_last ? '\n' : '\t';
  }
}

void Rows::add_numbers(std::span<const u64> numbers) {
  start_row();
  if (numbers.size() == 1) return append(numbers.front());
  for (const u64& number : numbers) {
    buffer_ += &number == numbers.data() ? "[" : ", ";
    append(number);
  }
  buffer_ += ']';
}

void Rows::flush() {
  if (!buffer_.empty()) print_result(buffer_);
  buffer_.clear();
}

}  // namespace warpsieve::cli
