#pragma once

#include <type_traits>

#include "math/integers.hpp"

namespace warpsieve {

/// Exact division through single-precision estimates, which every GPU makes far more quickly than
/// it divides integers. An estimate is never too large, and falls short by under one part in 2^20.
template <class Word>
class DivisorOf {
 public:
  constexpr explicit DivisorOf(Word value)
      : value_(value), reciprocal_(reciprocal_of(static_cast<float>(value))) {}

  /// For quotients below 2^20.
  template <class Dividend>
  constexpr u32 small_quotient(Dividend dividend) const {
    const auto estimate = static_cast<u32>(static_cast<float>(dividend) * reciprocal_);
    return estimate + (dividend - Dividend{estimate} * value_ >= value_ ? 1 : 0);
  }

  struct Division {
    u64 quotient;
    Word remainder;
  };

  constexpr Division divide(u64 dividend) const {
    return divide(dividend, static_cast<float>(dividend));
  }

  /// For a dividend below 2^83 whose quotient fits. It is given as its low word, and rounded.
  constexpr Division divide(u64 dividend, float rounded) const {
    u64 quotient = 0;
    do {
      const auto estimate = static_cast<u64>(rounded * reciprocal_);
      quotient += estimate;
      dividend -= estimate * value_;
      rounded = static_cast<float>(dividend);
    } while (dividend >> 20 >= value_);
    const auto estimate = static_cast<u32>(rounded * reciprocal_);
    quotient += estimate;
    dividend -= u64{estimate} * value_;
    const bool once_more = dividend >= value_;
    return {quotient + (once_more ? 1 : 0), static_cast<Word>(dividend) - (once_more ? value_ : 0)};
  }

 private:
  // An estimate has five roundings of 2^-24 each, and a GPU's quick reciprocal counts as two. This
  // factor outweighs all six, so no estimate is too large.
  static constexpr float kJustBelowOne = 1 - 0x1p-21F;

  static constexpr float reciprocal_of(float value) {
#ifdef __CUDA_ARCH__
    if (!std::is_constant_evaluated()) {
      float reciprocal = 0;
      asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(value));
      return reciprocal * kJustBelowOne;
    }
#endif
    return 1 / value * kJustBelowOne;
  }

  Word value_;
  float reciprocal_;
};
using Divisor = DivisorOf<u32>;

}  // namespace warpsieve
