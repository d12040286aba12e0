#pragma once

#include "matches/pairs.hpp"
#include "questions/tally/count.hpp"

namespace warpsieve {

/// The x of a running count: each multiple of the step above the start, and the stop.
struct Steps {
  WideRange range;
  u128 step;

  u128 size() const { return std::max<u128>(divide_up(range.stop, step) - range.start / step, 1); }
  u128 operator[](u128 index) const {
    return index + 1 == size() ? range.stop : (range.start / step + index + 1) * step;
  }

  /// The name of the job, and of its phase if it sieves.
  std::string question() const;
};

/// All call `row(x, primes from the start up to x)` at each of the steps.
void count_every(const Scheduler& scheduler, Range range, u64 step, const PairSink& row);
void count_every(const Scheduler& scheduler, const Steps& steps, const WidePairSink& row);
void count_every_by_formula(const Scheduler& scheduler, const Steps& steps, const WidePairSink& row,
                            const PiRoute& route = {});

}  // namespace warpsieve
