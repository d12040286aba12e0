#pragma once

#include "questions/big/walk.hpp"
#include "verify/compare.hpp"

namespace warpsieve::verify {

/// Compares the primes of a window past 2^128 with those that GMP finds by itself.
Comparison check_big_window(const Scheduler& scheduler, const big::Walk& walk, Range offsets);

}  // namespace warpsieve::verify
