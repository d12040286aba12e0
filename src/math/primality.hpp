// A primality test that is exact below 2^64, for the host and the device.
#pragma once

#include <initializer_list>

#include "math/integers.hpp"

namespace warpsieve {

/// Arithmetic modulo an odd number in Montgomery form, where x is held as x·2^64.
class Montgomery {
 public:
  constexpr explicit Montgomery(u64 modulus)
      : modulus_(modulus), inverse_(modulus), one_((0 - modulus) % modulus) {
    // An odd number is its own inverse modulo 8, and each Newton step doubles the good bits.
    for (int step = 0; step < 5; ++step) inverse_ *= 2 - modulus * inverse_;
    conversion_ = add(one_, one_);
    for (int step = 0; step < 6; ++step) conversion_ = multiply(conversion_, conversion_);
  }

  constexpr u64 one() const { return one_; }
  constexpr u64 minus_one() const { return modulus_ - one_; }
  constexpr u64 convert(u64 value) const { return multiply(value, conversion_); }

  constexpr u64 multiply(u64 a, u64 b) const {
    const u64 high = multiply_high(a, b);
    const u64 correction = multiply_high(a * b * inverse_, modulus_);
    return high - correction + (high < correction ? modulus_ : 0);
  }

  constexpr u64 power(u64 base, u64 exponent) const {
    u64 result = one_;
    for (; exponent != 0; exponent >>= 1) {
      const u64 product = multiply(result, base);
      result = exponent % 2 != 0 ? product : result;
      base = multiply(base, base);
    }
    return result;
  }

 private:
  constexpr u64 add(u64 a, u64 b) const { return a >= modulus_ - b ? a - (modulus_ - b) : a + b; }

  u64 modulus_;
  u64 inverse_;
  u64 one_;
  u64 conversion_ = 0;  // 2^128
};

/// Miller-Rabin with Jim Sinclair's seven bases, which no composite below 2^64 passes.
constexpr bool is_prime(u64 n) {
  if (n < 3 || n % 2 == 0) return n == 2;
  u64 odd_part = n - 1;
  u32 doublings = 0;
  for (; odd_part % 2 == 0; odd_part /= 2) ++doublings;

  const Montgomery ring(n);
  for (const u32 base : {2, 325, 9375, 28178, 450775, 9780504, 1795265022}) {
    const u64 witness = ring.convert(base);
    if (witness == 0) continue;  // a multiple of n says nothing about n
    u64 power = ring.power(witness, odd_part);
    if (power == ring.one()) continue;
    for (u32 step = 1; step < doublings && power != ring.minus_one(); ++step) {
      power = ring.multiply(power, power);
    }
    if (power != ring.minus_one()) return false;
  }
  return true;
}

/// The same, and far quicker on numbers that have not been sieved.
constexpr bool is_prime_by_trial_and_test(u64 n) {
  const bool has_small_factor = n % 3 == 0 || n % 5 == 0 || n % 7 == 0 || n % 11 == 0 ||
                                n % 13 == 0 || n % 17 == 0 || n % 19 == 0 || n % 23 == 0;
  return (n <= 23 || !has_small_factor) && is_prime(n);
}

}  // namespace warpsieve
