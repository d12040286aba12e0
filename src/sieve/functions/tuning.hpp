#pragma once

#include "math/integers.hpp"

namespace warpsieve::functions {

/// The sizes that shape the sieve of a function. None can change a value.
struct Tuning {
  /// The least prime powers are copied from a pattern of at most this size.
  u64 pattern_bytes = kMiB;

  /// On the CPU, a segment lies in the L2 cache. It is worked in blocks that lie in the L1 cache,
  /// by the primes that have at least `least_marks_in_block` there.
  /// A GPU's segment is no larger. It has at least 768 bytes.
  u32 segment_bytes = 512 * kKiB;
  u32 block_bytes = 32 * kKiB;
  u32 least_marks_in_block = 16;

  /// Every segment visits the primes up to this many times its length, and the other powers up to
  /// 64 times as far. Larger ones are listed as hits, chunk by chunk.
  double cpu_visited_lengths = 2;
  double gpu_visited_lengths = 40;

  /// A GPU's threads share a modulus as long as each is left with this many marks. A mark on a cell
  /// of 8 bytes or more may have to wait for its old value.
  u32 marks_per_thread = 32;
  u32 wide_marks_per_thread = 4;

  /// A chunk has at most so many bytes of cells. Its hits take at most the second figure.
  u64 chunk_bytes = kGiB;
  u64 cpu_hit_bytes = 128 * kMiB;
  u64 gpu_hit_bytes = kGiB;

  /// A GPU starts with room for this many times the hits that a segment should get.
  double hit_room = 1.1;

  /// Factoring one high number takes the CPU as long as listing the hits of this many primes.
  u64 primes_per_factoring = 1000;
};

}  // namespace warpsieve::functions
