// Jumps through an interval from prime to prime, each time as far as is possible without passing a
// gap of the size that is sought. So it tests only a few numbers for each such distance.
#pragma once

#include "math/cofactor_filter.hpp"

namespace warpsieve::gaps {

/// What all walks over one stretch share. They count numbers as offsets from its even base, which
/// lies above the filter's primes.
struct WalkFrame {
  /// Each offset is at least this, so that no window starts below the base.
  static constexpr u64 kLeastOffset = 64;

  constexpr WalkFrame(u128 first_number, u32 least_gap)
      : base(round_down(first_number - 1 - kLeastOffset, 2U)),
        base_residue(static_cast<u64>(base % kPrimorial47)),
        least(least_gap) {}

  constexpr u64 offset_of(u128 number) const { return static_cast<u64>(number - base); }

  u128 base;
  u64 base_residue;
  u32 least;  // at least 2

 private:
  static constexpr u64 kPrimorial47 = 614'889'782'588'491'410;
};

/// A walk finds each gap that starts from `low` on and ends by `high`. `low` need not be prime.
struct Interval {
  u64 low = 0;
  u64 high = 0;

  /// The interval for the gaps that start in a range of offsets, wherever they end.
  static constexpr Interval for_starts(u64 first, u64 last, u32 least) {
    return {first - 1, last + least};
  }
};

class GapWalk {
 public:
  GapWalk() = default;
  constexpr GapWalk(const WalkFrame& frame, Interval interval) : high_(interval.high) {
    jump_to(frame, interval.low);
  }

  /// The next offset to test, or 0 at the end. Calls `suspect` with an offset in each gap.
  template <class Suspect>
  WARPSIEVE_PORTABLE u64 next(const WalkFrame& frame, const CofactorFilter& filter,
                              Suspect suspect) {
    while (low_ + frame.least <= high_) {
      if (untested_ != 0) {
        const u32 bit = highest_one(u64{untested_});
        untested_ ^= 1U << bit;
        if (const u64 offset = window_ + u64{2} * bit; offset > low_) return offset;
      } else if (window_ > low_) {
        window_ -= 64;
        untested_ = filter.passing(CofactorFilter::Place(frame.base_residue + window_));
      } else {
        suspect(low_);
        jump_to(frame, low_ + frame.least - 1);
      }
    }
    return 0;
  }

  /// To be called with an offset that has turned out prime.
  constexpr void jump_to(const WalkFrame& frame, u64 offset) {
    low_ = offset;
    window_ = (offset + frame.least) | 1;
    untested_ = 0;
  }

 private:
  u64 low_ = 0;
  u64 high_ = 0;
  u64 window_ = 0;  // the first of 32 odd offsets, which are tested downwards
  u32 untested_ = 0;
};

}  // namespace warpsieve::gaps
