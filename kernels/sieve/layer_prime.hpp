// This header needs no CUDA.
#pragma once

#include "math/divisor.hpp"

namespace warpsieve::gpu {

/// A sieving prime p for one layer of a wheel M. It has half the bytes of a SievingPrime, and
/// reading them is what a visit mostly costs.
///
/// Let p·c ≡ 1 (mod M), and let the layer start at n·M. In the class of the residue r, the first
/// multiple is at the whole part of p·frac(r·c/M − n/p), and the rest of that product is r/M.
class alignas(8) LayerPrime {
 public:
  /// Below here, kError units of the fraction are less than one position.
  static constexpr u32 kLargest = 16'500'000;

  /// What the class of the residue r adds.
  struct Class {
    constexpr Class(u32 residue, u32 modulus)
        : high(static_cast<u32>(kMaxU64 / modulus * residue >> 32)),
          low(static_cast<u32>(kMaxU64 / modulus * residue) >> 16),
          // The closer r/M is to 1, the more of the error must fall below the true value.
          bias(-static_cast<int>((u64{kError} << 16) * residue / modulus)) {}

    u32 high;  // r/M, to 48 bits
    u32 low;
    int bias;
  };

  LayerPrime() = default;

  /// `inverse` is c, which is below 2^15, and `turns` is n.
  constexpr LayerPrime(u32 prime, u32 inverse, u64 turns) : low_(prime << 16 | inverse) {
    const Divisor divisor(prime);
    const u32 past = divisor.divide(turns).remainder;
    const auto fraction =
        static_cast<u32>(divisor.divide(u64{past == 0 ? 0 : prime - past} << 32).quotient);
    // The prime's top byte takes the place of the fraction's lowest, which is rounded up to it.
    const u32 least = fraction + kRoundings;
    high_ = least + ((prime >> 16) - least) % 256;
  }

  constexpr u32 value() const { return (high_ << 16 | low_ >> 16) & 0xff'ffff; }

  constexpr u32 first_hit(Class wheel_class) const {
    const u32 inverse = low_ & 0xffff;
    const int carry = (static_cast<int>(inverse * wheel_class.low) + wheel_class.bias) >> 16;
    return multiply_high(inverse * wheel_class.high + high_ + carry, value());
  }

 private:
  // In units of 2^-32: what truncations can lose in all, and so the most that a fraction is too
  // large.
  static constexpr u32 kRoundings = 3;
  static constexpr u32 kError = kRoundings + 256;

  u32 low_ = 0;   // the prime's low 16 bits, and c
  u32 high_ = 0;  // frac(-n/p)
};

}  // namespace warpsieve::gpu
