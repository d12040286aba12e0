#pragma once

#include "math/integers.hpp"

namespace warpsieve {

/// Exact division through single-precision estimates, which every GPU makes far more quickly than
/// it divides integers. An estimate is never too large, and falls short by under one part in 2^20.
template <class Word>
class DivisorOf {
 public:
  constexpr explicit DivisorOf(Word value)
      : value_(value), reciprocal_(1 / static_cast<float>(value) * kJustBelowOne) {}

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

  /// For a dividend below 2^80 whose quotient fits. It is given as its low word, and rounded.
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
  // An estimate has five roundings of 2^-24 each. This factor outweighs them, so none is too large.
  static constexpr float kJustBelowOne = 1 - 0x1p-21F;

  Word value_;
  float reciprocal_;
};
using Divisor = DivisorOf<u32>;

}  // namespace warpsieve
