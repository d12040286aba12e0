#include "questions/list/number_lines.hpp"

#include <fmt/compile.h>

#include <charconv>
#include <cstring>

namespace warpsieve {
namespace {

constexpr u64 kMostPerPiece = 60'000;    // whose text fits the L2 cache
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

char* write_indices(const MemberTable& /*members*/, std::span<const u64> indices, char* out) {
  DigitWriter<u64> digits;
  for (const u64 index : indices) {
    out = digits.write(index, out);
    *out++ = '\n';
  }
  return out;
}

template <class Number>
char* write_matches(const MemberTable& members, std::span<const u64> indices, char* out) {
  std::array<DigitWriter<Number>, kMostMembers> writers;
  const bool has_several = members.size() > 1;
  for (const u64 index : indices) {
    if (has_several) *out++ = '(';
    DigitWriter<Number>* digits = writers.data();
    members.for_each<Number>(
        index, [&](Number member) { out = std::copy_n(", ", 2, digits++->write(member, out)); });
    out -= 2;
    if (has_several) *out++ = ')';
    *out++ = '\n';
  }
  return out;
}

}  // namespace

NumberLines::NumberLines(const Window& window, u32 threads)
    : members_(window),
      write_lines_(window.has_members_as_indices() ? write_indices
                   : window.origin                 ? write_matches<u128>
                                                   : write_matches<u64>),
      most_in_piece_(kMostPerPiece / members_.size() / (window.origin ? 2 : 1)),
      threads_(threads),
      text_(threads, (kMostPerPiece + 2) * kMostCharactersEach) {}

void NumberLines::write(std::span<const u64> indices, const files::ByteSink& sink) {
  // Every thread gets the same number of pieces.
  const u64 pieces = round_up(indices.size() / most_in_piece_ + 1, threads_);
  const u64 size = std::max(most_in_piece_ / 10, divide_up(indices.size(), pieces));
  const auto make = [&](u64 piece, u8* room) {
    const auto own = indices.subspan(piece * size, std::min(size, indices.size() - piece * size));
    return reinterpret_cast<u8*>(write_lines_(members_, own, reinterpret_cast<char*>(room)));
  };
  text_.write(divide_up(indices.size(), size), make, sink);
}

}  // namespace warpsieve
