// A root is an index at which a prime divides a member of a pattern. They repeat with the prime.
#pragma once

#include <span>

#include "math/sieving_prime.hpp"

namespace warpsieve::patterns {

/// A sieving prime that finds one member's roots in a progression of indices.
struct Root {
  SievingPrime prime;
  u32 phase = 0;  // that of the member's first value over its stride

  constexpr u32 value() const { return prime.value(); }

  /// Each of the two phases errs by at most 4, so this is exact for primes below 2^29.
  constexpr u32 first_hit(u64 index) const {
    return multiply_high(prime.phase(index) + phase, prime.value());
  }
};

/// Ascending primes, each with `members` phases.
struct RootSpan {
  std::span<const SievingPrime> primes;
  const u32* phases = nullptr;
  u32 members = 1;

  RootSpan after(std::size_t count) const {
    return {primes.subspan(count), phases + count * members, members};
  }
};

/// The positions first, first + prime, ... of the progression 0, modulus, 2·modulus, ...
struct Multiples {
  u32 prime = 0;
  u32 first = 0;
};

}  // namespace warpsieve::patterns
