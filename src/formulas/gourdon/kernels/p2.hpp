// The sum of π(x/p) in P2. A block ranks one interval of a chunk, and looks up its few p.
#pragma once

#include "formulas/gourdon/kernels/records.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {

inline constexpr u32 kP2TaskWords = 1024;

/// `places` is whole words, and has a task for each kP2TaskWords of them. Each prime p of
/// `divisors` whose x/p lies above the origin of `places`, and up to their end, adds the primes
/// from there up to x/p. `divisors` may lack words.
void sum_p2_counts(u128 x, const PrimeBits& places, const PrimeBits& divisors,
                   const Records& records, const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
