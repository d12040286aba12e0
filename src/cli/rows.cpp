#include "cli/rows.hpp"

#include <fmt/format.h>

#include <utility>

namespace warpsieve::cli {

void Rows::append_digits(std::string_view digits) {
  if (is_json_) buffer_ += '"';
  buffer_ += digits;
  if (is_json_) buffer_ += '"';
}

void Rows::append(u64 number) {
  const fmt::format_int digits(number);
  append_digits({digits.data(), digits.size()});
}

void Rows::append(u128 number) {
  number <= kMaxU64 ? append(static_cast<u64>(number)) : append_digits(fmt::format("{}", number));
}

void Rows::append(bool answer) {
  buffer_ += is_json_ ? (answer ? "true" : "false") : (answer ? "yes" : "no");
}

void Rows::append(Merit merit) { buffer_ += fmt::format("{:.4f}", merit.value); }

template <class Number>
void Rows::append(std::span<const Number> numbers) {
  buffer_ += '[';
  for (const Number& number : numbers) {
    if (&number != numbers.data()) buffer_ += ", ";
    append(number);
  }
  buffer_ += ']';
}

void Rows::add(std::span<const Cell> cells) {
  if (buffer_.size() >= 64 * kKiB) flush();
  if (opening_) {
    buffer_ += *std::exchange(opening_, std::nullopt);
  } else if (is_json_) {
    buffer_ += ", ";
  }
  const bool is_object = is_json_ && !columns_.empty();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (is_object) buffer_.append(i == 0 ? "{\"" : ", \"").append(columns_[i]).append("\": ");
    std::visit([&](auto value) { append(value); }, cells[i]);
    if (!is_json_) buffer_ += i + 1 == cells.size() ? '\n' : '\t';
  }
  if (is_object) buffer_ += '}';
}

void Rows::flush() {
  if (!buffer_.empty()) print_(buffer_);
  buffer_.clear();
}

void Rows::finish() {
  buffer_ += std::exchange(opening_, std::nullopt).value_or("");
  flush();
}

}  // namespace warpsieve::cli
