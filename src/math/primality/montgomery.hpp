#pragma once

#include "math/integers.hpp"

namespace warpsieve {

/// Arithmetic modulo an odd number in Montgomery form, where x is held as x·2^64.
class Montgomery {
 public:
  constexpr explicit Montgomery(u64 modulus)
      : modulus_(modulus), inverse_(word_inverse(modulus)), one_((0 - modulus) % modulus) {}

  constexpr u64 one() const { return one_; }
  constexpr u64 negate(u64 a) const { return subtract(0, a); }
  constexpr u64 subtract(u64 a, u64 b) const { return a - b + (a < b ? modulus_ : 0); }
  constexpr u64 add(u64 a, u64 b) const { return subtract(a, modulus_ - b); }

  constexpr u64 multiply(u64 a, u64 b) const {
    const u128 product = u128{a} * b;
    return subtract(static_cast<u64>(product >> 64),
                    multiply_high(static_cast<u64>(product) * inverse_, modulus_));
  }

 private:
  u64 modulus_;
  u64 inverse_;
  u64 one_;
};

}  // namespace warpsieve
