// Sums and counts, each in one pass.
#pragma once

#include "driver/driver.hpp"

namespace warpsieve {

inline constexpr u32 kLargestModulus = 1'000'000;

/// The sum of all primes below 2^64 is under 2^122.
u128 sum_primes(Engine& engine, const Job& job);

/// The number of primes that leave each residue.
std::vector<u64> count_residues(Engine& engine, const Job& job, u32 modulus);

/// Calls `row(x, primes from the start up to x)` at each multiple of the step above the start, and
/// at the stop.
void count_every(Engine& engine, const Job& job, u64 step,
                 const std::function<void(u64, u64)>& row);

}  // namespace warpsieve
