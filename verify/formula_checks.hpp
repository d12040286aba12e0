// The jobs of `verify --method combinatorial`. The formula gives counts, and no bits.
#pragma once

#include "verify/checks.hpp"

namespace warpsieve::verify {

/// The count of a range, beside the reference's, or GMP's past 2^64.
Comparison check_formula(const Scheduler& scheduler, WideRange range);

/// The count of each window, beside the reference's or GMP's.
Comparison check_formula(const Scheduler& scheduler, const Sample& sample);

/// Each published π(x) up to `stop`.
Comparison check_formula_on_known(const Scheduler& scheduler, u128 stop);

}  // namespace warpsieve::verify
