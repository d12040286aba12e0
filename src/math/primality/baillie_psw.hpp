// The test of Baillie, Pomerance, Selfridge and Wagstaff: a strong test to base 2, and then a Lucas
// test. Feitsma and Galway listed all pseudoprimes to base 2 below 2^64, and none passes both.
#pragma once

#include <array>

#include "math/bits.hpp"
#include "math/primality/montgomery.hpp"

namespace warpsieve {

/// The strong test to base 2, for odd numbers above 1. It can only rule a number out. A CPU
/// overlaps the multiplications of several numbers.
template <class... Numbers>
WARPSIEVE_PORTABLE std::array<bool, sizeof...(Numbers)> pass_strong_test(Numbers... given) {
  constexpr u32 kSize = sizeof...(Numbers);
  const std::array<u64, kSize> exponents{given - 1 ...};
  const std::array<Montgomery, kSize> rings{Montgomery(given)...};
  std::array<u64, kSize> powers{};
  for (u32 i = 0; i < kSize; ++i) powers[i] = rings[i].one();

  // Makes each power 2^(exponent >> bit). A mask keeps the doubling free of branches.
  const auto advance = [&](u32 bit) {
    for (u32 i = 0; i < kSize; ++i) {
      const u64 square = rings[i].multiply(powers[i], powers[i]);
      powers[i] = rings[i].add(square, square & (0 - (exponents[i] >> bit & 1)));
    }
  };

  // Only the powers from the lowest set bit on decide. A warp's lanes mostly get there together.
  const u32 first_deciding = highest_one((((given - 1) & (1 - given)) | ... | u64{256}));
  for (u32 bit = highest_one((given | ...)); bit > first_deciding; --bit) advance(bit);
  std::array<bool, kSize> passed{};
  for (u32 bit = first_deciding; bit != 0; --bit) {
    advance(bit);
    for (u32 i = 0; i < kSize; ++i) {
      const u32 doublings = lowest_one(exponents[i]);
      passed[i] |= (bit == doublings) & (powers[i] == rings[i].one());
      passed[i] |= (bit <= doublings) & (powers[i] == rings[i].negate(rings[i].one()));
    }
  }
  return passed;
}

/// The Jacobi symbol (a/n), for odd n and a above 0.
WARPSIEVE_PORTABLE int jacobi_symbol(u32 a, u64 n) {
  u32 is_negative = 0;
  // Removes the twos from a, and accounts for the reciprocity that will follow.
  const auto prepare_swap = [&](u32 n_low) {
    const u32 twos = lowest_one(a);
    a >>= twos;
    is_negative ^= (twos & (n_low >> 1 ^ n_low >> 2)) ^ (a & n_low) >> 1;
  };
  prepare_swap(static_cast<u32>(n));
  for (auto rest = static_cast<u32>(n % a); rest != 0;) {
    const u32 next_n = a;
    a = rest;
    prepare_swap(next_n);
    rest = next_n % a;
  }
  return a != 1 ? 0 : 1 - 2 * static_cast<int>(is_negative & 1);
}

/// Grantham's extra strong Lucas test with Baillie's parameters: Q = 1, and the least P for which
/// P² - 4 is no square modulo n. It takes numbers that have passed the strong test.
WARPSIEVE_PORTABLE bool passes_lucas_test(u64 n) {
  const Montgomery ring(n);
  const u64 two = ring.add(ring.one(), ring.one());
  u64 parameter = ring.add(two, ring.one());
  // The two squares that can get here end this loop at their roots, 1093 and 3511.
  for (u32 p = 3;; ++p, parameter = ring.add(parameter, ring.one())) {
    const int symbol = jacobi_symbol(p * p - 4, n);
    if (symbol == 0) return n == p + 2;
    if (symbol < 0) break;
  }

  // n + 1 = odd·2^(doublings + 1). The ladder holds V(k) and V(k + 1), in either order.
  const u32 doublings = lowest_one(n / 2 + 1);
  const u64 odd = (n / 2 + 1) >> doublings;
  const u64 switches = odd ^ odd >> 1;
  u64 even_term = two;
  u64 odd_term = parameter;
  for (u32 bit = highest_one(odd) + 1; bit-- != 0;) {
    const u64 halved = (switches >> bit & 1) != 0 ? odd_term : even_term;
    odd_term = ring.subtract(ring.multiply(even_term, odd_term), parameter);
    even_term = ring.subtract(ring.multiply(halved, halved), two);
  }

  // U(odd) = 0 and V(odd) = ±2 together say that V(odd + 1) = ±P.
  if (odd_term == two) return even_term == parameter;
  if (odd_term == ring.negate(two)) return even_term == ring.negate(parameter);
  for (u32 step = 0; step < doublings; ++step) {
    if (odd_term == 0) return true;
    odd_term = ring.subtract(ring.multiply(odd_term, odd_term), two);
  }
  return false;
}

}  // namespace warpsieve
