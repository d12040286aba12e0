#pragma once

#include <vector>

#include "sieve/cpu/presieve.hpp"

namespace warpsieve::cpu {

/// The primes that every segment visits, made ready for one wheel. Threads share them.
struct WheelPrimes {
  u32 modulus = 0;
  u32 limit = 0;  // it has all primes up to here
  std::vector<u16> residues;

  std::vector<PatternTable> patterns;
  std::vector<SievingPrime> marked;  // those above the patterns, in order
};

struct TierLimits {
  u32 presieve;
  u32 marked;
};

/// The modulus is even, and below 2^16. `primes` holds, in order, at least all primes up to
/// `limits.marked`.
WheelPrimes make_wheel_primes(u32 modulus, std::span<const u32> primes, TierLimits limits,
                              u32 threads);

}  // namespace warpsieve::cpu
