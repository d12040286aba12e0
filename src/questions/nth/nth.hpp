#pragma once

#include "schedule/scheduler.hpp"
#include "warpsieve/method.hpp"

namespace warpsieve {

/// The n-th prime after, or before, an origin that is itself left out. n is at least 1.
struct NthQuery {
  u64 n = 1;
  u128 origin = 0;
  bool before = false;
  /// A pattern can match at n = 0, which lies after no origin.
  bool has_origin = true;
  /// No member of the answer may have more bits, which are 64 or 128.
  u32 bits = 64;

  u128 ceiling() const { return kMaxU128 >> (128 - bits); }
};

/// Names the job, for its checkpoint.
void name_job(const Scheduler& scheduler, const NthQuery& query);

/// About the range that must be counted. Throws RequestError if it is plain that the primes run
/// out.
WideRange likely_range(const NthQuery& query);

/// Throws RequestError if the primes, or the engine's, run out.
u128 nth_prime(const Scheduler& scheduler, const NthQuery& query, Method method = Method::kSieve);

}  // namespace warpsieve
