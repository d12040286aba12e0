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

/// Baillie's parameter for the Lucas test: the least P for which P² - 4 is no square modulo n.
template <class Ring>
struct LucasParameter {
  using Word = typename Ring::Word;

  WARPSIEVE_PORTABLE LucasParameter(const Ring& ring, Word n)
      : two(ring.add(ring.one(), ring.one())), converted(ring.add(two, ring.one())) {
    // Up to P = 20, the symbol depends only on n modulo 8 and the odd primes up to 19.
    constexpr u64 kPeriod = 38'798'760;
    constexpr auto kCarry = static_cast<u64>((u128{1} << 64) % kPeriod);
    const auto residue = static_cast<u32>(
        (static_cast<u64>(u128{n} >> 64) % kPeriod * kCarry + static_cast<u64>(n) % kPeriod) %
        kPeriod);
    // A square gets here only if it is made of Wieferich primes, and 1093 or 3511 ends this loop.
    // It has one exit, so that a warp's lanes go on together.
    for (; (symbol = p <= 20 ? jacobi_symbol(p * p - 4, residue) : jacobi_symbol(p * p - 4, n)) > 0;
         ++p)
      converted = ring.add(converted, ring.one());
  }

  /// If the symbol is 0, then n shares a factor with P² - 4, and needs no ladder.
  WARPSIEVE_PORTABLE bool decides() const { return symbol == 0; }
  WARPSIEVE_PORTABLE bool decides_for_prime(Word n) const { return n == p + 2; }

  Word two;  // this and the next are in Montgomery form
  Word converted;
  u32 p = 3;
  int symbol = 0;
};

/// With n + 1 = odd·2^(doublings + 1), this climbs to V(odd). It holds V(k) and V(k + 1), in either
/// order. A step above top_bit() changes nothing, so several ladders can be climbed together.
template <class Ring>
class LucasLadder {
 public:
  using Word = typename Ring::Word;
  using Loose = typename Ring::Loose;

  WARPSIEVE_PORTABLE LucasLadder(const Ring& ring, Word n, const LucasParameter<Ring>& parameter)
      : doublings_(lowest_one(n / 2 + 1)),
        odd_((n / 2 + 1) >> doublings_),
        switches_(odd_ ^ odd_ >> 1),
        minus_two_(Ring::loosen(ring.negate(parameter.two))),
        minus_parameter_(Ring::loosen(ring.negate(parameter.converted))),
        even_term_(Ring::loosen(parameter.two)),
        odd_term_(Ring::loosen(parameter.converted)) {}

  WARPSIEVE_PORTABLE u32 top_bit() const { return highest_one(odd_); }

  WARPSIEVE_PORTABLE void step(const Ring& ring, u32 bit) {
    const Loose halved = (switches_ >> bit & 1) != 0 ? odd_term_ : even_term_;
    odd_term_ = ring.multiply_add(even_term_, odd_term_, minus_parameter_);
    even_term_ = ring.square_add(halved, minus_two_);
  }

  /// After the step for bit 0.
  WARPSIEVE_PORTABLE bool passes(const Ring& ring, const LucasParameter<Ring>& parameter) {
    // U(odd) = 0 and V(odd) = ±2 together say that V(odd + 1) = ±P.
    const Word term = ring.tighten(odd_term_);
    if (term == parameter.two) return ring.tighten(even_term_) == parameter.converted;
    if (term == ring.negate(parameter.two))
      return ring.tighten(even_term_) == ring.negate(parameter.converted);
    for (u32 doubling = 0; doubling < doublings_; ++doubling) {
      if (ring.tighten(odd_term_) == 0) return true;
      odd_term_ = ring.square_add(odd_term_, minus_two_);
    }
    return false;
  }

 private:
  u32 doublings_;
  Word odd_;
  Word switches_;
  Loose minus_two_;
  Loose minus_parameter_;
  Loose even_term_;
  Loose odd_term_;
};

/// Grantham's extra strong Lucas test, with Q = 1. It takes numbers that have passed the strong
/// test.
template <class Ring = Montgomery>
WARPSIEVE_PORTABLE bool passes_lucas_test(typename Ring::Word n) {
  const Ring ring(n);
  const LucasParameter<Ring> parameter(ring, n);
  if (parameter.decides()) return parameter.decides_for_prime(n);
  LucasLadder<Ring> ladder(ring, n, parameter);
  for (u32 bit = ladder.top_bit() + 1; bit-- != 0;) ladder.step(ring, bit);
  return ladder.passes(ring, parameter);
}

}  // namespace warpsieve
