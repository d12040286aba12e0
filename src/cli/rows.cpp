#include "cli/rows.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <utility>

namespace warpsieve::cli {
namespace {

constexpr u64 kFlushedBytes = 64 * kKiB;

}  // namespace

void Rows::append_digits(std::string_view digits) {
  if (is_json_) buffer_ += '"';
  buffer_ += digits;
  if (is_json_) buffer_ += '"';
}

void Rows::append(u64 number) {
  const fmt::format_int digits(number);
  append_digits({digits.data(), digits.size()});
}

// One division of 128 bits is far quicker than one for each pair of digits.
void Rows::append(u128 number) {
  if (number <= kMaxU64) return append(static_cast<u64>(number));
  constexpr u64 kNineteenDigits = 10'000'000'000'000'000'000U;
  const u128 high = number / kNineteenDigits;
  std::array<char, 39> digits;
  const char* const end = fmt::format_to(digits.data(), FMT_COMPILE("{}{:019}"), high,
                                         static_cast<u64>(number - high * kNineteenDigits));
  append_digits({digits.data(), end});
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
  if (buffer_.size() >= kFlushedBytes) flush();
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

void Rows::add_pair(u128 first, u128 second) {
  if (is_json_ || opening_ || buffer_.size() >= kFlushedBytes || (first | second) > kMaxU64)
    return add({first, second});
  std::array<char, 48> line;
  const char* const end = fmt::format_to(line.data(), FMT_COMPILE("{}\t{}\n"),
                                         static_cast<u64>(first), static_cast<u64>(second));
  buffer_.append(line.data(), end - line.data());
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
