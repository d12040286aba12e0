#pragma once

#include <optional>

#include "math/integers.hpp"

namespace warpsieve::cpu {

/// The numbers that shape the CPU sieve's work. None can change a count.
struct Tuning {
  /// A segment fills half of a large L2 cache. A small one is overrun, which costs less than short
  /// segments do. It is worked in blocks that fit the L1 cache.
  u32 segment_bytes = 512 * kKiB;
  u32 block_bytes = 32 * kKiB;

  /// Primes up to here are marked block by block, eight multiples at a time.
  u32 dense_limit = 16'000;

  /// Those up to here are marked block by block too, but one multiple at a time.
  u32 medium_limit = 128'000;

  /// Primes above this many segment lengths go through buckets, as most visits would miss.
  double bucketed_above_lengths = 1.5;

  /// Each chunk pays for making and placing every large prime, so its bitmap grows with their
  /// number: from the least size, by this many bytes a prime for each thread, up to the most.
  double bitmap_bytes_per_prime = 5.5;
  u64 least_bitmap_bytes = 8 * kMiB;
  u64 most_bitmap_bytes = 480 * kMiB;

  /// The buckets together are this share of the bitmap: a few hits for each of its cache lines.
  double bucket_share = 0.3;

  /// Costs in nanoseconds of one thread on a busy machine, for choosing between methods and
  /// engines.
  double segment_cost = 2000;
  double position_cost = 0.75;
  double visit_cost = 3.5;        // a prime, for each segment
  double new_prime_cost = 25;     // preparing a prime for visits
  double bucketed_hit_cost = 8;   // listing and marking
  double large_prime_cost = 30;   // a prime, for each chunk
  double missing_prime_cost = 8;  // the same for one that is larger than the chunk is wide
  double tested_number_cost = 25;
  double thread_cost = 2e6;  // less work than this does not repay starting a thread
};

/// The defaults, with the sizes fitted to this machine's caches.
Tuning tuning_for_this_machine(std::optional<u64> memory_cap = {});

}  // namespace warpsieve::cpu
