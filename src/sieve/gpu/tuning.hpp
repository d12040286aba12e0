#pragma once

#include "math/integers.hpp"

namespace warpsieve::gpu {

/// The numbers that shape the GPU sieve's work, as measured on an H100. None can change a count.
struct Tuning {
  /// A prime gets a whole warp if it hits a segment this often: a warp makes 128 marks at once.
  u32 dense_hits_in_bits = 450;
  u32 dense_hits_in_bytes = 50;

  /// A prime walks the banks if it hits a segment this often: the walk takes 32 marks at least.
  u32 medium_hits = 48;

  /// The share of a block's warps that begin with the small primes. In a segment of bits, listed
  /// hits need more of the warps.
  double dense_share = 0.63;
  double dense_share_beside_lists = 0.4;

  /// Primes above this many segment lengths have their hits listed, as most visits would miss.
  double listed_above_lengths_in_bits = 3;
  double listed_above_lengths_in_bytes = 1.5;

  /// No block visits primes above this many segment lengths, which bounds their list.
  double visited_up_to_lengths = 6;

  /// The segments that a launch gives each multiprocessor. A segment takes well under a
  /// millisecond, so no display watchdog fires.
  u32 segments_per_multiprocessor = 48;

  /// Room for listed hits, as a multiple of the expected number. If it runs out, a chunk is halved.
  double hit_headroom = 1.04;

  /// The memory for one chunk's hits grows with the largest sieving prime. Longer chunks spread
  /// the cost of setting up each large prime, which matters only when there are many.
  u64 least_hit_budget = 96 * kMiB;
  u64 hit_budget_per_root = 32;

  /// From this largest sieving prime on, chunks of twice the width repay their dearer hits.
  u32 wide_chunks_from_root = 2'800'000'000;

  /// Where memory is short, a count can give it all to one chunk at a time. The device then idles
  /// for this share of the time.
  double lone_chunk_idling = 0.1;

  /// The memory for one chunk's bits: two layers, or about seven segments for each multiprocessor.
  u64 bit_budget = 448 * kMiB;

  /// Results reach the host in pieces of this size. Pinning memory is slow, and this fills the
  /// bus.
  u64 staging_bytes = 8 * kMiB;

  /// The numbers that are factored at once. Their text must stay under 2^32 characters.
  u64 factored_segment = 4 * kMiB;

  /// Costs in cycles of one multiprocessor, for choosing between methods.
  double segment_cost = 4000;
  double position_cost = 0.06;
  double visit_cost = 0.3;         // a prime, for each segment
  double listed_hit_cost = 0.85;   // listing and marking
  double foreign_hit_cost = 0.13;  // reading another segment's hit in a shared list
  double round_cost = 9000;        // filling a block's buckets and emptying them
  double large_prime_cost = 2.5;   // a prime, for each chunk
  double listing_start_cost = 30000;
  double making_start_cost = 200000;
  double new_prime_cost = 3;  // making a sieving prime
  double tested_number_cost = 60;
};

}  // namespace warpsieve::gpu
