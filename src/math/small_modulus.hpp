#pragma once

#include "math/integers.hpp"

namespace warpsieve {

/// Barrett's division, for a modulus below 2^31 that is known only at run time.
class SmallModulus {
 public:
  constexpr explicit SmallModulus(u32 value = 1)
      : value_(value),
        reciprocal_(kMaxU32 / value),
        wide_reciprocal_(static_cast<u32>((u64{1} << 34) / value)) {}

  constexpr u32 value() const { return value_; }

  constexpr u32 reduce(u32 dividend) const {
    const u32 remainder = dividend - multiply_high(dividend, reciprocal_) * value_;
    return remainder >= value_ ? remainder - value_ : remainder;
  }

  /// For a dividend below 2^48 and a modulus below 2^16.
  constexpr u32 reduce(u64 dividend) const {
    return reduce(reduce(static_cast<u32>(dividend >> 16)) << 16 | static_cast<u16>(dividend));
  }

  struct Division {
    u32 quotient;
    u32 remainder;
  };

  /// For a dividend below 2^33 and a modulus of at least 8, the estimate is short by under 3/8 +
  /// 1/2.
  constexpr Division divide(u64 dividend) const {
    const u32 estimate = multiply_high(static_cast<u32>(dividend >> 2), wide_reciprocal_);
    const u32 rest = static_cast<u32>(dividend) - estimate * value_;
    return rest >= value_ ? Division{estimate + 1, rest - value_} : Division{estimate, rest};
  }

 private:
  u32 value_;
  u32 reciprocal_;
  u32 wide_reciprocal_;
};

}  // namespace warpsieve
