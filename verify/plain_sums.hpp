// The sums of 1/p and log p in GMP's floating point. This shares no code with the engines' sums.
#pragma once

#include <gmpxx.h>

#include "math/integers.hpp"
#include "warpsieve/types.hpp"

namespace warpsieve::verify {

class PlainSums {
 public:
  void add(u128 prime);
  PlainSums& operator+=(const PlainSums& more);

  /// The digits that were found, if they lie within their bound of this sum, and else this sum's.
  std::string in_digits_of(const DecimalSum& found, Summand summand) const;

 private:
  static constexpr u32 kPrecision = 128;

  mpf_class numerator_{0, kPrecision};  // over the product, it is the sum of the reciprocals
  mpf_class product_{1, kPrecision};
  mpf_class prime_{0, kPrecision};
};

}  // namespace warpsieve::verify
