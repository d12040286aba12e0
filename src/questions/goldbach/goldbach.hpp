// The least prime p of each even n from 4 on, such that n - p is prime too.
#pragma once

#include <vector>

#include "matches/phases.hpp"

namespace warpsieve {

/// What one CPU thread needs for each number, beside sieving.
inline constexpr double kNanosecondsForGoldbachRecords = 0.3;
inline constexpr double kNanosecondsForGoldbachHistogram = 3;

struct LeastPrimeClass {
  u64 prime = 0;
  u64 count = 0;
  u64 first_number = 0;

  void serialize(auto& archive) { archive(prime, count, first_number); }
};

// All three throw DataError for an n that is no sum of two primes.

/// Calls `record(n, p)` for each n whose least prime is larger than all before it in the range.
void list_goldbach_records(const Scheduler& scheduler, Range range, const PairSink& record);

/// Each least prime that occurs, smallest first.
std::vector<LeastPrimeClass> goldbach_histogram(const Scheduler& scheduler, Range range);

/// The slow path, which tests each n - p in turn.
u64 least_goldbach_prime(u64 even);

}  // namespace warpsieve
