#include "cli/rows.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

constexpr u64 kFlushedBytes = 64 * kKiB;

}  // namespace

Rows::Rows(Columns columns, std::optional<RowFormat> format, std::string opening, Printer print)
    : columns_(std::move(columns)),
      format_(format),
      opening_(std::move(opening)),
      print_(std::move(print)) {
  if (format && format != RowFormat::kText && format != RowFormat::kCsv) return;
  const auto add_joint = [&](const std::string& text) {
    Joint& joint = joints_.emplace_back();
    joint.size = text.copy(joint.text.data(), joint.text.size());
  };
  for (const std::string_view column : columns_) {
    const bool is_first = joints_.empty();
    add_joint(is_json()  ? fmt::format(R"({}"{}": ")", is_first ? ", {" : "\", ", column)
              : is_first ? ""
              : format == RowFormat::kCsv ? ","
                                          : "\t");
  }
  add_joint(is_json() ? "\"}" : "\n");
}

void Rows::append_digits(std::string_view digits) {
  if (is_json()) buffer_ += '"';
  buffer_ += digits;
  if (is_json()) buffer_ += '"';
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
  buffer_ += format_ == RowFormat::kText ? (answer ? "yes" : "no") : (answer ? "true" : "false");
}

void Rows::append(Decimal decimal) {
  if (format_ != RowFormat::kCsv || decimal.digits.find(',') == std::string_view::npos)
    return append_digits(decimal.digits);
  buffer_.append("\"").append(decimal.digits).append("\"");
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

void Rows::append_word(const Cell& cell) {
  const auto* const wide = std::get_if<u128>(&cell);
  if (std::holds_alternative<Decimal>(cell) || (wide != nullptr && *wide > kMaxU64)) {
    throw RequestError(
        fmt::format("row {} passes 2^64-1, the limit of --format {}\nUse text or csv.", size_ + 1,
                    name_of(format_.value())));
  }
  const u64 word = wide != nullptr                      ? static_cast<u64>(*wide)
                   : std::holds_alternative<bool>(cell) ? u64{std::get<bool>(cell)}
                                                        : std::get<u64>(cell);
  buffer_ += files::text_in(files::bytes_of(&word, 1));
}

void Rows::open() {
  if (buffer_.size() >= kFlushedBytes) flush();
  if (opening_) buffer_ += *std::exchange(opening_, std::nullopt);
}

void Rows::count_row() {
  if (++size_ == most_) throw Cancelled();
}

void Rows::add(std::span<const Cell> cells) {
  open();
  const auto append_cell = [this](const Cell& cell) {
    std::visit([this](auto value) { append(value); }, cell);
  };
  if (is_json()) {
    if (size_ != 0) buffer_ += ", ";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!columns_.empty())
        buffer_.append(i == 0 ? "{\"" : ", \"").append(columns_[i]).append("\": ");
      append_cell(cells[i]);
    }
    if (!columns_.empty()) buffer_ += '}';
  } else if (is_binary(*format_)) {
    for (const Cell& cell : cells) append_word(cell);
  } else if (format_ == RowFormat::kBFile) {
    append(size_ + 1);
    buffer_ += ' ';
    append_cell(cells.back());
    buffer_ += '\n';
  } else {
    for (const Cell& cell : cells) {
      append_cell(cell);
      buffer_ += &cell == &cells.back() ? '\n' : format_ == RowFormat::kCsv ? ',' : '\t';
    }
  }
  count_row();
}

void Rows::add_lines(std::string_view lines) {
  open();
  buffer_ += lines;
}

void Rows::add_numbers(std::initializer_list<u128> numbers) {
  if (opening_ || joints_.empty() || buffer_.size() >= kFlushedBytes ||
      std::max(numbers) > kMaxU64) {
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
  count_row();
}

void Rows::flush() {
  if (!buffer_.empty()) print_(buffer_);
  buffer_.clear();
}

void Rows::finish() {
  open();
  flush();
}

}  // namespace warpsieve::cli
