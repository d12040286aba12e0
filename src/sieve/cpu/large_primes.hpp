#pragma once

#include <atomic>
#include <vector>

#include "sieve/cpu/segment.hpp"

namespace warpsieve::cpu {

/// Marks the multiples of primes too large to visit, in one bitmap for a whole chunk.
///
/// The primes are never stored. Threads share them out, sieve them afresh, and drop each hit into
/// the bucket for its band of the bitmap, in a set of buckets that is the thread's own. When a
/// bucket fills, all threads stop to empty all buckets, a band at a time, while that band is in the
/// cache.
class LargePrimes {
 public:
  /// The primes are sieved with those up to `seed_limit`.
  LargePrimes(u64 bitmap_bytes, u32 threads, u32 seed_limit, const VectorPath& path,
              const Tuning& tuning);

  static u64 bytes_needed(u64 bitmap_bytes, u32 threads, const Tuning& tuning);

  /// Marks the multiples of the primes in `primes`, which lie above kSeedLimit and below the grid.
  /// `segments` has one for each thread.
  void mark(const SegmentGrid& grid, Range primes, std::span<Segment> segments);

  /// The marks, segment by segment. They must be left zero for the next chunk.
  u64* bitmap() const { return bitmap_.data<u64>(); }

 private:
  struct Source;
  template <u32 Stride>
  class Lister;

  template <u32 Stride>
  void mark_class(const SegmentGrid& grid, Range primes, std::span<Segment> segments);

  u32* bucket(u64 set, u32 band) const {
    return buckets_.data<u32>() + (set * bands_ + band) * bucket_capacity_;
  }
  void fetch_band(u32 band) const;
  void empty_buckets(u32 band);
  void mark_past_full_bucket(u32 bit);

  u64 bitmap_bytes_;
  u32 bands_;
  u32 bucket_limit_;
  u32 bucket_capacity_;  // with room for prefetching
  u32 longest_segment_;
  WheelPrimes seeds_;
  Pages bitmap_;
  Pages buckets_;                        // [set][band][bucket_capacity_]
  std::vector<std::vector<u32>> sizes_;  // [set][band]
  std::atomic<bool> pause_wanted_ = false;
  std::atomic<bool> has_full_bucket_ = false;
};

}  // namespace warpsieve::cpu
