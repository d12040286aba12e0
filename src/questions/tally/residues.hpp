#pragma once

#include "schedule/scheduler.hpp"
#include "sieve/chunks.hpp"

namespace warpsieve {

inline constexpr u32 kLargestModulus = 1'000'000;

/// A count for each residue, as the result of a phase.
struct ResidueCounts {
  std::vector<u64> counts;

  ResidueCounts& operator+=(const ResidueCounts& more);
  void serialize(auto& archive) { archive(counts); }
};

/// Throws DataError if a checkpoint supplies another number of counts.
std::vector<u64> run_residue_phase(const Scheduler& scheduler, const Phase<ResidueCounts>& phase,
                                   u32 modulus);

/// The number of primes that leave each residue.
std::vector<u64> count_residues(const Scheduler& scheduler, Range range, u32 modulus);

/// Adds those of one stretch. The modulus is the number of counts.
void add_prime_residues(const Engine& engine, PreparedSieve& sieve, const Stretch& stretch,
                        std::span<u64> counts);

}  // namespace warpsieve
