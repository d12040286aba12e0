// The primes 6k + 1 and 6k + 5 as two planes, with a bit for each k. Subtracting a prime from 32
// even numbers of one class modulo 6 is then a shift of one plane.
#pragma once

#include <array>

#include "math/bits.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve::goldbach {

inline constexpr u32 kPlaneWordWidth = 6 * 32;

struct alignas(8) PlaneWord {
  std::array<u32, 2> planes;
};

/// Four words of PrimeBits make a group of five words of the planes.
inline constexpr u32 kGroupWords = 5;

/// A search reads a margin of groups below its own.
inline constexpr u32 kMarginGroups = 7;
inline constexpr u32 kMarginWords = kMarginGroups * kGroupWords;

/// The 20 bits of one plane from four bytes of PrimeBits.
constexpr u32 plane_bits(u32 bytes, u32 plane) {
  const u32 fives =
      plane == 0
          ? (bytes & 0x03030303) | (bytes >> 1 & 0x04040404) | (bytes >> 2 & 0x08080808)
          : (bytes >> 1 & 0x02020202) | (bytes >> 2 & 0x04040404) | (bytes >> 3 & 0x18181818);
  const u32 tens = (fives & 0x001f001f) | (fives >> 3 & 0x03e003e0);
  return (tens & 0x3ff) | (tens >> 6 & 0xffc00);
}

/// Writes one group of `held`, whose margin ends at the bits' word `begin`. Beyond both ends of the
/// bits, it has no primes.
WARPSIEVE_PORTABLE void fill_group(const PrimeBits& bits, u32 begin, u32 group, PlaneWord* held) {
  const u32 first = begin + 4 * (group - kMarginGroups);
  std::array<u64, 4> words{};
  for (u32 i = 0; i < 4; ++i) words[i] = first + i < bits.size() ? bits.words[first + i] : 0;

  std::array<PlaneWord, kGroupWords + 1> own{};
  for (u32 half = 0; half < 8; ++half) {
    const auto bytes = static_cast<u32>(words[half / 2] >> half % 2 * 32);
    for (u32 plane = 0; plane < 2; ++plane) {
      const u64 placed = u64{plane_bits(bytes, plane)} << 20 * half % 32;
      own[20 * half / 32].planes[plane] |= static_cast<u32>(placed);
      own[20 * half / 32 + 1].planes[plane] |= static_cast<u32>(placed >> 32);
    }
  }
  for (u32 i = 0; i < kGroupWords; ++i) held[group * kGroupWords + i] = own[i];
}

}  // namespace warpsieve::goldbach
