// A phase has 64-bit indices, so a job past 2^64 is cut into windows. The first has the matches
// whose members all fit 64 bits, as a job of its own would. The others number their n from 0.
#pragma once

#include "matches/selection.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve::patterns {

// Each of these throws RequestError if a member would reach 2^128.

/// The greatest number that a member of the range's matches can be.
u128 greatest_member(const Selection& query, WideRange range);

/// The same range, if it and all those members fit 64 bits.
std::optional<Range> narrow_range(const Selection& query, WideRange range);

/// Calls `run` for each window in order, within its share of the progress. A narrow range is one.
void for_each_window(const Scheduler& scheduler, const Selection& query, WideRange range,
                     const std::function<void(const Selection&, Range)>& run);

/// Adds up an estimate for the n of each window. The first wide one stands for all of those.
double estimate_over_windows(const Selection& query, WideRange range,
                             const std::function<double(const Selection&, Range starts)>& estimate);

}  // namespace warpsieve::patterns
