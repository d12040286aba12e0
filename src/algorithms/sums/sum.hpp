#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

/// The sum of all primes below 2^64 is under 2^122.
u128 sum_primes(const Scheduler& scheduler, Range range);

}  // namespace warpsieve
