// Quotients y/n below 2^29 in 32-bit arithmetic, for many y and many n.
#pragma once

#include "formulas/mertens/formula.hpp"

namespace warpsieve::mertens {

struct ShortDividend {
  u32 top;  // above y / 2^s by at most 1, and at most 2^31
  u32 low;
};

struct alignas(8) ShortDivisor {
  u32 negated;
  u32 inverse;  // above 2^(32+s) / n by at most 1

  /// The two roundings add at most 1/2 and less than 1/2 to the quotient.
  WARPSIEVE_PORTABLE u32 of(ShortDividend y) const {
#ifdef __CUDA_ARCH__
    const u32 above = __umulhi(y.top, inverse);
#else
    const auto above = static_cast<u32>(u64{y.top} * inverse >> 32);
#endif
    return above + (static_cast<i32>(above * negated + y.low) >> 31);
  }
};

/// Chooses s for the y up to a greatest one. The n that it takes are above 2^(s+1).
class ShortDivision {
 public:
  WARPSIEVE_PORTABLE ShortDivision(const Quotient& greatest, Widths widths)
      : shift_(std::max(highest_one(greatest.low | 1), 30U) - 30),
        divisors_{std::max<u64>(greatest.low >> 29, 2) + 1,
                  greatest.fits(60, widths) ? widths.most(31) : 0} {}

  WARPSIEVE_PORTABLE bool takes(u64 n) const { return divisors_.contains(n); }

  WARPSIEVE_PORTABLE ShortDividend dividend(const Quotient& y) const {
    return {static_cast<u32>(y.low >> shift_) + 1, static_cast<u32>(y.low)};
  }
  WARPSIEVE_PORTABLE ShortDivisor divisor(u64 n) const {
    return {static_cast<u32>(-n), static_cast<u32>((u64{1} << (32 + shift_)) / n) + 1};
  }

 private:
  u32 shift_;
  Range divisors_;
};

/// Adds C(v). If v is spread so that a turn of the wheel has 32 steps, then C(v) is a quarter of
/// it, rounded down or 1 more. A bit for each step tells which.
WARPSIEVE_PORTABLE u32 add_coprimes_up_to(u32 sum, u32 v) {
  constexpr u32 kBehind = [] {
    u32 bits = 0;
    for (u32 residue = 0, count = 0; residue < 30; ++residue) {
      const u32 step = residue + residue / 15;
      count += functions::kCoprimeResidues >> residue & 1;
      bits |= (count - step / 4) << (31 - step);
    }
    return bits;
  }();
  const u32 spread = v + v / 15;
  return sum + spread / 4 + (kBehind << spread % 32 >> 31);
}

}  // namespace warpsieve::mertens
