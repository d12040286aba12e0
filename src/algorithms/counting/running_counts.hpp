#pragma once

#include "algorithms/pairs.hpp"

namespace warpsieve {

/// Calls `row(x, primes from the start up to x)` at each multiple of the step above the start, and
/// at the stop.
void count_every(const Scheduler& scheduler, Range range, u64 step, const PairSink& row);

}  // namespace warpsieve
