#include "questions/list/number_lines.hpp"

#include <fmt/compile.h>

#include <charconv>
#include <cstring>

namespace warpsieve {
namespace {

constexpr u64 kMostPerPiece = 60'000;  // whose text fits the L2 cache
constexpr u64 kLeastPerPiece = 6000;
constexpr u64 kMostCharactersEach = 24;  // of 64 bits; a wide number counts as two

constexpr auto kFourDigits = [] {
  std::array<std::array<char, 4>, 10'000> table{};
  for (u32 value = 0; value < table.size(); ++value) {
    for (u32 place = 4, rest = value; place-- != 0; rest /= 10) {
      table[value][place] = static_cast<char>('0' + rest % 10);
    }
  }
  return table;
}();

// Neighbouring numbers share all but their last four digits, so those are all that is worked out.
template <class Number>
class DigitWriter {
 public:
  // It may write as many characters as the longest number has, however short the number.
  char* write(Number number, char* out) {
    if (number - base_ >= 10'000 || number < base_) {
      if (number < 10'000) return std::to_chars(out, out + 4, static_cast<u32>(number)).ptr;
      base_ = round_down(number, 10'000U);
      length_ = fmt::format_to(prefix_.data(), FMT_COMPILE("{}"), number / 10'000) - prefix_.data();
    }
    std::memcpy(out, prefix_.data(), prefix_.size());
    std::memcpy(out + length_, kFourDigits[number - base_].data(), 4);
    return out + length_ + 4;
  }

 private:
  Number base_ = 10'000;
  std::array<char, sizeof(Number) == sizeof(u64) ? 16 : 35> prefix_{'1'};
  std::ptrdiff_t length_ = 1;
};

template <class Number>
char* write_plain(std::span<const Number> numbers, char* out) {
  DigitWriter<Number> digits;
  for (const Number number : numbers) {
    out = digits.write(number, out);
    *out++ = '\n';
  }
  return out;
}

template <class Number>
char* write_tuples(std::span<const Number> numbers, u32 per_line, char* out) {
  DigitWriter<Number> digits;
  for (std::size_t first = 0; first < numbers.size(); first += per_line) {
    *out++ = '(';
    for (const Number number : numbers.subspan(first, per_line)) {
      out = digits.write(number, out);
      *out++ = ',';
      *out++ = ' ';
    }
    out[-2] = ')';
    out[-1] = '\n';
  }
  return out;
}

}  // namespace

NumberLines::NumberLines(u32 per_line, u32 threads)
    : per_line_(per_line),
      threads_(threads),
      text_(threads, (kMostPerPiece + u64{2} * per_line) * kMostCharactersEach) {}

template <class Number>
void NumberLines::write_pieces(std::span<const Number> numbers, const files::ByteSink& sink) {
  // Every thread gets the same number of pieces.
  const u64 pieces = round_up(numbers.size_bytes() / sizeof(u64) / kMostPerPiece + 1, threads_);
  const u64 size = round_up(std::max(kLeastPerPiece, divide_up(numbers.size(), pieces)), per_line_);
  const auto make = [&](u64 piece, u8* room) {
    const auto own = numbers.subspan(piece * size, std::min(size, numbers.size() - piece * size));
    char* const text = reinterpret_cast<char*>(room);
    return room +
           ((per_line_ == 1 ? write_plain(own, text) : write_tuples(own, per_line_, text)) - text);
  };
  text_.write(divide_up(numbers.size(), size), make, sink);
}

void NumberLines::write(std::span<const u64> numbers, const files::ByteSink& sink) {
  write_pieces(numbers, sink);
}

void NumberLines::write(std::span<const u128> numbers, const files::ByteSink& sink) {
  write_pieces(numbers, sink);
}

}  // namespace warpsieve
