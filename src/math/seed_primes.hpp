// The primes up to just past 2^16, with which the engines sieve their larger sieving primes.
#pragma once

#include <span>
#include <vector>

#include "math/range.hpp"

namespace warpsieve {

/// The end of a word of PrimeBits, so that no word is part seed and part sieved.
inline constexpr u32 kSeedLimit = 274 * 240 - 1;
inline constexpr u32 kFirstPrimeBeyondSeeds = 65761;

/// The primes up to a limit of at least 2, by the plainest sieve.
std::vector<u32> sieve_small_primes(u32 limit);

/// The primes up to kSeedLimit in order, sieved on first use.
std::span<const u32> seed_primes();

/// The seed primes that lie in the range.
std::span<const u32> seed_primes(Range range);

/// At least π(x), and within 1% of it.
u64 prime_count_bound(u64 x);

/// The longest prefix of `range` that an engine may sieve in one piece: either it ends by
/// kSeedLimit, or it lies well above all of its sieving primes, so that none can cross itself off.
Range clear_of_sieving_primes(Range range);

}  // namespace warpsieve
