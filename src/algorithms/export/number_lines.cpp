#include "algorithms/export/number_lines.hpp"

#include <charconv>
#include <cstring>

namespace warpsieve {
namespace {

constexpr u64 kMostPerPiece = 60'000;  // whose text fits the L2 cache
constexpr u64 kLeastPerPiece = 6000;
constexpr u64 kMostCharactersEach = 24;

constexpr auto kFourDigits = [] {
  std::array<std::array<char, 4>, 10'000> table{};
  for (u32 value = 0; value < table.size(); ++value) {
    for (u32 place = 4, rest = value; place-- != 0; rest /= 10) {
      table[value][place] = static_cast<char>('0' + rest % 10);
    }
  }
  return table;
}();

// Neighbouring primes share all but their last four digits, so those are all that is worked out.
char* write_plain(std::span<const u64> numbers, char* out) {
  auto next = numbers.begin();
  for (; next != numbers.end() && *next < 10'000; ++next) {
    out = std::to_chars(out, out + 4, *next).ptr;
    *out++ = '\n';
  }
  while (next != numbers.end()) {
    const u64 base = round_down(*next, 10'000U);
    std::array<char, 16> prefix{};
    const auto length =
        std::to_chars(prefix.begin(), prefix.end(), base / 10'000).ptr - prefix.begin();
    for (u64 tail = 0; next != numbers.end() && (tail = *next - base) < 10'000;
         ++next, out += length + 5) {
      std::memcpy(out, prefix.data(), prefix.size());
      std::memcpy(out + length, kFourDigits[tail].data(), 4);
      out[length + 4] = '\n';
    }
  }
  return out;
}

char* write_tuples(std::span<const u64> numbers, u32 per_line, char* out) {
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const bool ends_line = (index + 1) % per_line == 0;
    if (index % per_line == 0) *out++ = '(';
    out = std::to_chars(out, out + 20, numbers[index]).ptr;
    *out++ = ends_line ? ')' : ',';
    *out++ = ends_line ? '\n' : ' ';
  }
  return out;
}

}  // namespace

NumberLines::NumberLines(u32 per_line, u32 threads)
    : per_line_(per_line),
      threads_(threads),
      text_(threads, (kMostPerPiece + per_line) * kMostCharactersEach) {}

void NumberLines::write(std::span<const u64> numbers, const files::ByteSink& sink) {
  // Every thread gets the same number of pieces.
  const u64 pieces = round_up(numbers.size() / kMostPerPiece + 1, threads_);
  const u64 size = round_up(std::max(kLeastPerPiece, divide_up(numbers.size(), pieces)), per_line_);
  const auto make = [&](u64 piece, u8* room) {
    const auto own = numbers.subspan(piece * size, std::min(size, numbers.size() - piece * size));
    char* const text = reinterpret_cast<char*>(room);
    return room +
           ((per_line_ == 1 ? write_plain(own, text) : write_tuples(own, per_line_, text)) - text);
  };
  text_.write(divide_up(numbers.size(), size), make, sink);
}

}  // namespace warpsieve
