#pragma once

#include <array>
#include <string_view>

#include "math/prime_bits.hpp"

namespace warpsieve::tables {

/// Which numbers have a bit: those coprime to the value.
enum class Layout : u32 { kMod30 = 30, kMod6 = 6, kOdd = 2 };

constexpr std::string_view name_of(Layout layout) {
  return layout == Layout::kMod30 ? "mod30" : layout == Layout::kMod6 ? "mod6" : "odd";
}

/// The numbers that a byte stands for. Bytes start at multiples of it.
constexpr u32 byte_width(Layout layout) {
  return layout == Layout::kMod30 ? 30 : layout == Layout::kMod6 ? 24 : 16;
}

constexpr u64 bytes_covering(Range range, Layout layout) {
  return range.stop / byte_width(layout) - range.start / byte_width(layout) + 1;
}

/// How many of the range's primes have no bit in the layout.
u64 count_primes_without_bits(Range range, Layout layout);

/// Converts words of PrimeBits to a layout's bytes and back.
class Codec {
 public:
  explicit Codec(Layout layout);

  u32 bytes_per_word() const { return kWordWidth / byte_width(layout_); }

  /// Writes bytes_per_word() for each word, with the bits of 3 and 5 where they belong.
  void encode(const PrimeBits& bits, u8* bytes, u32 threads) const;
  void decode(const u8* bytes, std::span<u64> words, u32 threads) const;

 private:
  Layout layout_;
  // Between a byte of PrimeBits and the layout's bits for the same 30 numbers.
  std::array<u16, 256> widened_{};
  std::array<std::array<u8, 256>, 2> narrowed_{};
};

}  // namespace warpsieve::tables
