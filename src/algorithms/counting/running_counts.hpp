// Sums and counts, each in one pass.
#pragma once

#include "algorithms/pairs.hpp"

namespace warpsieve {

inline constexpr u32 kLargestModulus = 1'000'000;

/// The sum of all primes below 2^64 is under 2^122.
u128 sum_primes(const Crew& crew, const Job& job);

/// The number of primes that leave each residue.
std::vector<u64> count_residues(const Crew& crew, const Job& job, u32 modulus);

/// Calls `row(x, primes from the start up to x)` at each multiple of the step above the start, and
/// at the stop.
void count_every(const Crew& crew, const Job& job, u64 step, const PairSink& row);

}  // namespace warpsieve
