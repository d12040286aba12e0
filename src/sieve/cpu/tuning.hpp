#pragma once

#include <optional>

#include "math/integers.hpp"

namespace warpsieve::cpu {

/// The numbers that shape the CPU sieve's work. None can change a count.
struct Tuning {
  /// A segment fills up to 5/8 of a large L2 cache. A small one is overrun, which costs less than
  /// short segments do. It is worked in blocks that fit the L1 cache.
  u32 segment_bytes = 512 * kKiB;
  u32 block_bytes = 32 * kKiB;

  /// Primes up to here are marked block by block, eight multiples at a time.
  u32 dense_limit = 16'000;

  /// Those up to here are marked block by block too, but one multiple at a time.
  u32 medium_limit = 128'000;

  /// Primes above this many segment lengths go through buckets, as most visits would miss.
  double bucketed_above_lengths = 1.5;

  /// All primes may be visited if the largest is at most this many times that limit. So few would
  /// not repay making them for each chunk.
  double most_visited_excess = 2.5;

  /// Each chunk pays for making and placing every large prime, so its bitmap grows with their
  /// number: from the least size, by this many bytes a prime for each thread, up to the most.
  double bitmap_bytes_per_prime = 5.5;
  u64 least_bitmap_bytes = 8 * kMiB;
  u64 most_bitmap_bytes = 480 * kMiB;

  /// The buckets together are this share of the bitmap: a few hits for each of its cache lines.
  double bucket_share = 0.3;

  /// A large prime leaves out the multiples that have a small factor, if it has at least this many.
  double least_filtered_multiples = 4;

  /// Large primes above this many times a bitmap's offsets are sieved by the patterns alone. They
  /// hit so seldom that the composites among them cost less than removing those would.
  double lightly_sieved_above = 4;

  /// Costs in nanoseconds of one thread on a busy machine, for choosing between methods and
  /// engines.
  double segment_cost = 2000;
  double position_cost = 0.75;
  double visit_cost = 3.5;     // a prime, for each segment
  double new_prime_cost = 25;  // preparing a prime for visits
  double tested_number_cost = 25;
  double thread_cost = 2e6;  // less work than this does not repay starting a thread

  /// The costs of the large primes, for each bitmap.
  double cleared_bit_cost = 0.05;
  double source_cost = 0.1;         // a number among which they are made
  double filtered_prime_cost = 30;  // a prime whose multiples are filtered
  double unfiltered_cost = 0.1;     // a number among which the other primes lie
  double multiple_cost = 2;         // a multiple of one of those
  double bucketed_hit_cost = 8;     // listing and marking
};

/// The defaults, with the sizes fitted to this machine's caches.
Tuning tuning_for_this_machine(std::optional<u64> memory_cap = {});

}  // namespace warpsieve::cpu
