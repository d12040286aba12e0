// The tests of primality, for the host and the device.
#pragma once

#include <initializer_list>

#include "math/primality/baillie_psw.hpp"
#include "math/primality/loose_montgomery.hpp"

namespace warpsieve {

/// The processor's own arithmetic for any 128-bit modulus. A CPU overlaps the multiplications for
/// several bases.
#ifdef __CUDA_ARCH__
using Montgomery128 = LooseMontgomery<5>;
inline constexpr u32 kBasesAtOnce = 1;
#else
using Montgomery128 = MontgomeryOf<u128>;
inline constexpr u32 kBasesAtOnce = 4;
#endif
static_assert(12 % kBasesAtOnce == 0);

/// The least composite that passes strong tests to the first 13 prime bases, as Sorenson and
/// Webster showed. Every test below here is a proof.
inline constexpr u128 kFirstUnproved =
    u128{3'317'044'064'679} * 1'000'000'000'000 + 887'385'961'981;

/// Whether n passes the strong test to all of these bases, which are in Montgomery form.
template <class Ring, std::size_t Size>
WARPSIEVE_PORTABLE bool passes_strong_tests(const Ring& ring, u128 n,
                                            const std::array<typename Ring::Loose, Size>& bases) {
  const u32 doublings = lowest_one(n - 1);
  const u128 odd = (n - 1) >> doublings;
  auto powers = bases;
  for (u32 bit = highest_one(odd); bit-- != 0;) {
    for (auto& power : powers) power = ring.square(power, false);
    if ((odd >> bit & 1) == 0) continue;
    for (u32 i = 0; i < Size; ++i) powers[i] = ring.multiply(powers[i], bases[i]);
  }
  for (auto power : powers) {
    if (ring.tighten(power) == ring.one()) continue;
    for (u32 step = 1; ring.tighten(power) != ring.negate(ring.one()); ++step) {
      if (step == doublings) return false;
      power = ring.square(power, false);
    }
  }
  return true;
}

/// With a strong test to base 2, this proves a number below kFirstUnproved.
template <class Ring>
WARPSIEVE_PORTABLE bool passes_twelve_more_bases(u128 n) {
  const Ring ring(n);
  std::array<typename Ring::Loose, kBasesAtOnce> bases{};
  u32 held = 0;
  u128 converted = 0;
  u32 value = 0;
  for (const u32 base : {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41}) {
    for (; value < base; ++value) converted = ring.add(converted, ring.one());
    bases[held] = Ring::loosen(converted);
    held = (held + 1) % kBasesAtOnce;
    if (held == 0 && !passes_strong_tests(ring, n, bases)) return false;
  }
  return true;
}

/// Decides a number that has passed the strong test to base 2.
template <class Ring>
WARPSIEVE_PORTABLE bool passes_final_test(typename Ring::Word n) {
  if constexpr (sizeof(n) > sizeof(u64)) {
    if (n > kMaxU64 && n < kFirstUnproved) return passes_twelve_more_bases<Ring>(n);
  }
  return passes_lucas_test<Ring>(n);
}

WARPSIEVE_PORTABLE bool is_prime(u64 n) {
  if (n < 3 || n % 2 == 0) return n == 2;
  return pass_strong_test(n)[0] && passes_lucas_test(n);
}

/// From kFirstUnproved on, this says whether the number is a probable prime.
WARPSIEVE_PORTABLE bool is_wide_prime(u128 n) {
  if (n <= kMaxU64) return is_prime(static_cast<u64>(n));
  return n % 2 != 0 && pass_strong_test<Montgomery128>(n)[0] && passes_final_test<Montgomery128>(n);
}

/// The same, and far quicker on numbers that have not been sieved.
template <class Number>
WARPSIEVE_PORTABLE bool is_prime_by_trial_and_test(Number n) {
  const bool has_small_factor = n % 3 == 0 || n % 5 == 0 || n % 7 == 0 || n % 11 == 0 ||
                                n % 13 == 0 || n % 17 == 0 || n % 19 == 0 || n % 23 == 0;
  return (n <= 23 || !has_small_factor) && is_wide_prime(n);
}

}  // namespace warpsieve
