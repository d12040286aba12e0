#pragma once

#include "verify/compare.hpp"

namespace warpsieve::verify {

/// Puts every kind of question to the engine, and works each answer out again from the oracle's
/// primes. Adds the checks to `comparison`. Past 2^64, progress is reported without a place.
void compare_answers(const Engine& engine, const Engine& oracle, WideRange range,
                     const ProgressCallback& progress, Comparison& comparison,
                     const Selection& selection = {});

/// Checks the least Goldbach primes of the range's last two million numbers.
void compare_goldbach(const Engine& engine, const Engine& oracle, Range range,
                      Comparison& comparison);

/// Checks with GMP the factors of the range's last 20,000 numbers.
void compare_factors(const Engine& engine, Range range, Comparison& comparison);

}  // namespace warpsieve::verify
