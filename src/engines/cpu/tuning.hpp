#pragma once

#include "math/integers.hpp"

namespace warpsieve::cpu {

/// The numbers that shape the CPU sieve's work. None can change a count.
struct Tuning {
  /// A segment fills half of the L2 cache, and is worked in blocks that fit the L1 cache.
  u32 segment_bytes = 512 * kKiB;
  u32 block_bytes = 32 * kKiB;

  /// Primes up to here are marked block by block, eight multiples at a time.
  u32 dense_limit = 24'000;

  /// Primes above this many segment lengths go through buckets, as most visits would miss.
  double bucketed_above_lengths = 1.0;

  /// Each chunk pays for making and placing every large prime, so its bitmap grows with their
  /// number: by this many bytes a prime for each thread, between these bounds.
  double bitmap_bytes_per_prime = 4;
  u64 least_bitmap_bytes = 6 * kMiB;
  u64 most_bitmap_bytes = 480 * kMiB;

  /// The buckets together are this share of the bitmap: a few hits for each of its cache lines.
  double bucket_share = 0.3;

  /// Costs in nanoseconds of one core, for choosing between methods and engines.
  double segment_cost = 2000;
  double position_cost = 0.3;
  double visit_cost = 1.5;       // a prime, for each segment
  double new_prime_cost = 40;    // preparing a prime for visits
  double bucketed_hit_cost = 3;  // listing and marking
  double large_prime_cost = 14;  // a prime, for each chunk
  double tested_number_cost = 55;
};

/// The defaults, with the sizes fitted to this machine's caches.
Tuning tuning_for_this_machine();

}  // namespace warpsieve::cpu
