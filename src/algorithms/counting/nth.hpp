#pragma once

#include "schedule/scheduler.hpp"
#include "warpsieve/method.hpp"

namespace warpsieve {

/// The n-th prime after, or before, an origin that is itself left out. n is at least 1.
struct NthQuery {
  u64 n = 1;
  u64 origin = 0;
  bool before = false;
  /// A pattern can match at n = 0, which lies after no origin.
  bool has_origin = true;
};

/// Names the job, for its checkpoint.
void name_job(const Scheduler& scheduler, const NthQuery& query);

/// About the range that must be counted. Throws RequestError if it is plain that the primes run
/// out.
Range likely_range(const NthQuery& query);

/// Throws RequestError if the primes, or the engine's, run out.
u64 nth_prime(const Scheduler& scheduler, const NthQuery& query, Method method = Method::kSieve);

}  // namespace warpsieve
