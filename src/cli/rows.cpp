#include "cli/rows.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace warpsieve::cli {
namespace {

constexpr u64 kFlushedBytes = 64 * kKiB;

}  // namespace

Rows::Rows(Columns columns, bool is_json, std::string opening, Printer print)
    : columns_(std::move(columns)),
      is_json_(is_json),
      opening_(std::move(opening)),
      print_(std::move(print)) {
  const auto add_joint = [&](const std::string& text) {
    Joint& joint = joints_.emplace_back();
    joint.size = text.copy(joint.text.data(), joint.text.size());
  };
  for (const std::string_view column : columns_) {
    const bool is_first = joints_.empty();
    add_joint(is_json    ? fmt::format(R"({}"{}": ")", is_first ? ", {" : "\", ", column)
              : is_first ? ""
                         : "\t");
  }
  add_joint(is_json ? "\"}" : "\n");
}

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

void Rows::add_numbers(std::initializer_list<u128> numbers) {
  if (opening_ || buffer_.size() >= kFlushedBytes || std::max(numbers) > kMaxU64) {
    std::array<Cell, 3> cells;
    std::ranges::copy(numbers, cells.begin());
    return add(std::span(cells).first(numbers.size()));
  }
  std::array<char, 256> line;
  char* end = line.data();
  const Joint* joint = joints_.data();
  const auto write_joint = [&] {
    std::memcpy(end, joint->text.data(), joint->text.size());
    end += joint++->size;
  };
  for (const u128 number : numbers) {
    write_joint();
    end = fmt::format_to(end, FMT_COMPILE("{}"), static_cast<u64>(number));
  }
  write_joint();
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
