// Sums of p, 1/p or log p over the primes, or over the members of a query's matches.
#pragma once

#include <functional>

#include "matches/selection.hpp"
#include "math/wide_sum.hpp"
#include "questions/tally/running_counts.hpp"
#include "schedule/scheduler.hpp"
#include "warpsieve/sums.hpp"

namespace warpsieve {

/// The sum of all primes below 2^64 is under 2^122.
u128 sum_primes(const Scheduler& scheduler, Range range);

/// The sum in the fixed point of math/sums/terms.hpp.
WideSum sum_terms(const Scheduler& scheduler, const Selection& query, WideRange range,
                  Summand summand);

/// Calls `row(x, the same for the range up to x)` at each of the steps.
using SumRowSink = std::function<void(u128 x, const WideSum& sum)>;
void sum_terms_every(const Scheduler& scheduler, const Selection& query, const Steps& steps,
                     Summand summand, const SumRowSink& row);

/// Gives only the digits that the sum's error cannot change.
DecimalSum to_decimal(const WideSum& sum, Summand summand);

/// As --of spells it. Checkpoints store this, so it must never change.
const char* name_of(Summand summand);

}  // namespace warpsieve
