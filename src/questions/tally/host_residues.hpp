#pragma once

#include "sieve/chunks.hpp"

namespace warpsieve {

/// Counts the primes that have bits by residue, on the host's threads, and adds them to `counts`.
/// The modulus is the number of counts.
void add_residues_on_host(PreparedSieve& sieve, const Stretch& stretch, u32 threads,
                          std::span<u64> counts);

}  // namespace warpsieve
