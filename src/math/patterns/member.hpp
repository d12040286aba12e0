#pragma once

#include <array>

#include "math/bits.hpp"
#include "math/primality.hpp"

namespace warpsieve::patterns {

/// One member of a pattern, as a function of the index that is sieved.
struct Member {
  u64 first = 0;
  u64 stride = 0;

  constexpr u64 at(u64 index) const { return first + stride * index; }
  constexpr bool operator==(const Member&) const = default;
};

/// Fermat's test to base 2, for odd numbers above 1. It can only rule a number out. A CPU overlaps
/// the multiplications of several numbers.
template <class... Numbers>
WARPSIEVE_PORTABLE std::array<bool, sizeof...(Numbers)> pass_fermat_test(Numbers... given) {
  constexpr u32 kSize = sizeof...(Numbers);
  const std::array<u64, kSize> numbers{given...};
  const std::array<Montgomery, kSize> rings{Montgomery(given)...};
  std::array<u64, kSize> powers{};
  for (u32 i = 0; i < kSize; ++i) powers[i] = rings[i].one();

  for (u32 bit = highest_one((given | ...)) + 1; bit-- != 0;) {
    for (u32 i = 0; i < kSize; ++i) {
      const u64 square = rings[i].multiply(powers[i], powers[i]);
      // Adding the square to itself multiplies by the base. Masks keep this free of branches.
      const u64 added = square & (0 - ((numbers[i] - 1) >> bit & 1));
      const u64 room = numbers[i] - added;
      powers[i] = square - room + (square < room ? numbers[i] : 0);
    }
  }

  std::array<bool, kSize> passed{};
  for (u32 i = 0; i < kSize; ++i) passed[i] = powers[i] == rings[i].one();
  return passed;
}

}  // namespace warpsieve::patterns
