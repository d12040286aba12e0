#pragma once

#include <array>
#include <vector>

#include "sieve/cpu/presieve.hpp"

namespace warpsieve::cpu {

/// The primes that every segment visits, made ready for one wheel. Threads share them.
struct WheelPrimes {
  u32 modulus = 0;
  std::vector<u16> residues;

  std::vector<PatternTable> patterns;
  std::array<std::vector<SievingPrime>, 4> dense;  // by p % 8 / 2, which fixes the bit masks
  std::vector<SievingPrime> sparse;
};

struct TierLimits {
  u32 presieve;
  u32 dense;
  u32 sparse;
};

/// `primes` holds, in order, at least all primes up to `limits.sparse`.
WheelPrimes make_wheel_primes(u32 modulus, std::span<const u32> primes, TierLimits limits,
                              u32 threads);

}  // namespace warpsieve::cpu
