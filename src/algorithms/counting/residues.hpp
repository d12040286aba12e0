#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

inline constexpr u32 kLargestModulus = 1'000'000;

/// The number of primes that leave each residue.
std::vector<u64> count_residues(const Scheduler& scheduler, Range range, u32 modulus);

}  // namespace warpsieve
