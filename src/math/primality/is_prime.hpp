// The tests of primality, for the host and the device.
#pragma once

#include <initializer_list>

#include "math/primality/baillie_psw.hpp"
#include "math/primality/loose_montgomery.hpp"

namespace warpsieve {

/// The processor's own arithmetic for any 128-bit modulus.
#ifdef __CUDA_ARCH__
using Montgomery128 = LooseMontgomery<5>;
#else
using Montgomery128 = MontgomeryOf<u128>;
#endif

/// The least composite that passes strong tests to the first 13 prime bases, as Sorenson and
/// Webster showed. Every test below here is a proof.
inline constexpr u128 kFirstUnproved =
    u128{3'317'044'064'679} * 1'000'000'000'000 + 887'385'961'981;

/// The strong test to a base in Montgomery form.
template <class Ring>
WARPSIEVE_PORTABLE bool passes_strong_test(const Ring& ring, u128 n, u128 converted_base) {
  const u32 doublings = lowest_one(n - 1);
  const u128 odd = (n - 1) >> doublings;
  const auto base = Ring::loosen(converted_base);
  auto power = base;
  for (u32 bit = highest_one(odd); bit-- != 0;) {
    power = ring.square(power, false);
    if ((odd >> bit & 1) != 0) power = ring.multiply(power, base);
  }
  if (ring.tighten(power) == ring.one()) return true;
  for (u32 step = 0; step < doublings; ++step, power = ring.square(power, false)) {
    if (ring.tighten(power) == ring.negate(ring.one())) return true;
  }
  return false;
}

/// Decides a number that has passed the strong test to base 2.
template <class Ring>
WARPSIEVE_PORTABLE bool passes_final_test(typename Ring::Word n) {
  if constexpr (sizeof(n) > sizeof(u64)) {
    if (n > kMaxU64 && n < kFirstUnproved) {
      const Ring ring(n);
      u128 converted = 0;
      u32 value = 0;
      for (const u32 base : {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41}) {
        for (; value < base; ++value) converted = ring.add(converted, ring.one());
        if (!passes_strong_test(ring, n, converted)) return false;
      }
      return true;
    }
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
