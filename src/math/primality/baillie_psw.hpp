// The test of Baillie, Pomerance, Selfridge and Wagstaff: a strong test to base 2, and then a Lucas
// test. Feitsma and Galway listed all pseudoprimes to base 2 below 2^64, and none passes both.
#pragma once

#include <array>

#include "math/bits.hpp"
#include "math/primality/montgomery.hpp"

namespace warpsieve {

/// The strong test to base 2, for odd numbers above 1. It can only rule a number out. A CPU
/// overlaps the multiplications of several numbers.
template <class Ring = Montgomery, class... Numbers>
WARPSIEVE_PORTABLE std::array<bool, sizeof...(Numbers)> pass_strong_test(Numbers... given) {
  using Word = typename Ring::Word;
  constexpr u32 kSize = sizeof...(Numbers);
  const std::array<Word, kSize> exponents{given - 1 ...};
  const std::array<Ring, kSize> rings{Ring(given)...};
  std::array<typename Ring::Loose, kSize> powers{};
  for (u32 i = 0; i < kSize; ++i) powers[i] = Ring::loosen(rings[i].one());

  // Makes each power 2^(exponent >> bit).
  const auto advance = [&](u32 bit) {
    for (u32 i = 0; i < kSize; ++i)
      powers[i] = rings[i].square(powers[i], (exponents[i] >> bit & 1) != 0);
  };

  // Only the powers from the lowest set bit on decide. A warp's lanes mostly get there together.
  const u32 first_deciding = highest_one((((given - 1) & (1 - given)) | ... | Word{256}));
  for (u32 bit = highest_one((given | ...)); bit > first_deciding; --bit) advance(bit);
  std::array<bool, kSize> passed{};
  for (u32 bit = first_deciding; bit != 0; --bit) {
    advance(bit);
    for (u32 i = 0; i < kSize; ++i) {
      const u32 doublings = lowest_one(exponents[i]);
      const Word power = rings[i].tighten(powers[i]);
      passed[i] |= (bit == doublings) & (power == rings[i].one());
      passed[i] |= (bit <= doublings) & (power == rings[i].negate(rings[i].one()));
    }
  }
  return passed;
}

/// The Jacobi symbol (a/n), for odd n and a above 0.
template <class Word>
WARPSIEVE_PORTABLE int jacobi_symbol(u32 a, Word n) {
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
template <class Ring = Montgomery>
WARPSIEVE_PORTABLE bool passes_lucas_test(typename Ring::Word n) {
  using Word = typename Ring::Word;
  const Ring ring(n);
  const Word two = ring.add(ring.one(), ring.one());
  Word parameter = ring.add(two, ring.one());
  // Up to P = 20, the symbol depends only on n modulo 8 and the odd primes up to 19.
  constexpr u64 kPeriod = 38'798'760;
  constexpr auto kCarry = static_cast<u64>((u128{1} << 64) % kPeriod);
  const auto residue = static_cast<u32>(
      (static_cast<u64>(u128{n} >> 64) % kPeriod * kCarry + static_cast<u64>(n) % kPeriod) %
      kPeriod);
  // A square gets here only if it is made of Wieferich primes, and 1093 or 3511 ends this loop.
  // It has one exit, so that a warp's lanes go on together.
  u32 p = 3;
  int symbol = 0;
  for (; (symbol = p <= 20 ? jacobi_symbol(p * p - 4, residue) : jacobi_symbol(p * p - 4, n)) > 0;
       ++p)
    parameter = ring.add(parameter, ring.one());
  if (symbol == 0) return n == p + 2;

  // n + 1 = odd·2^(doublings + 1). The ladder holds V(k) and V(k + 1), in either order.
  const u32 doublings = lowest_one(n / 2 + 1);
  const Word odd = (n / 2 + 1) >> doublings;
  const Word switches = odd ^ odd >> 1;
  const auto minus_two = Ring::loosen(ring.negate(two));
  const auto minus_parameter = Ring::loosen(ring.negate(parameter));
  auto even_term = Ring::loosen(two);
  auto odd_term = Ring::loosen(parameter);
  for (u32 bit = highest_one(odd) + 1; bit-- != 0;) {
    const auto halved = (switches >> bit & 1) != 0 ? odd_term : even_term;
    odd_term = ring.multiply_add(even_term, odd_term, minus_parameter);
    even_term = ring.square_add(halved, minus_two);
  }

  // U(odd) = 0 and V(odd) = ±2 together say that V(odd + 1) = ±P.
  const Word term = ring.tighten(odd_term);
  if (term == two) return ring.tighten(even_term) == parameter;
  if (term == ring.negate(two)) return ring.tighten(even_term) == ring.negate(parameter);
  for (u32 step = 0; step < doublings; ++step) {
    if (ring.tighten(odd_term) == 0) return true;
    odd_term = ring.square_add(odd_term, minus_two);
  }
  return false;
}

}  // namespace warpsieve
