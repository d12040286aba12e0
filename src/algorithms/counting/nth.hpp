#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

/// The n-th prime after, or before, an origin that is itself left out. n is at least 1.
struct NthQuery {
  u64 n = 1;
  u64 origin = 0;
  bool before = false;
};

/// About the range that must be sieved. Throws RequestError if it is plain that the primes run out.
Range likely_range(const NthQuery& query);

/// Throws RequestError if the primes, or the engine's, run out.
u64 nth_prime(const Scheduler& scheduler, const NthQuery& query);

}  // namespace warpsieve
