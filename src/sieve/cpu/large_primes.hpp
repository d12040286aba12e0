#pragma once

#include <atomic>
#include <vector>

#include "sieve/cpu/multiples.hpp"
#include "sieve/cpu/segment.hpp"

namespace warpsieve::cpu {

/// The numbers in which multiples are marked. Each member has one at each offset, and all of those
/// share the bit `plane_starts[offset % turn] + offset / turn`, with a start for each offset of a
/// turn of the wheel.
struct BitmapLayout {
  /// The start of an offset that is off the wheel.
  static constexpr u32 kNoPlane = kMaxU32;
  static constexpr u32 kLongestTurn = 8192;

  std::vector<patterns::Member> members;
  std::vector<u32> plane_starts;
  u64 offsets = 0;
  u64 bits = 0;  // fewer than 2^32, and so there are fewer than 2^45 offsets
};

/// Marks the multiples of primes too large to visit, in one bitmap for many segments.
///
/// The primes are never stored. Threads share them out, sieve them afresh, and drop each hit into
/// the bucket for its band of the bitmap, in a set of buckets that is the thread's own. When a
/// bucket fills, all threads stop to empty all buckets, a band at a time, while that band is in the
/// cache.
///
/// Only seed primes sieve them, so some composites mark their multiples too. That does no harm.
class LargePrimes {
 public:
  /// So the members may reach 2^88.
  static constexpr u64 kLargestPrime = u64{1} << 44;

  /// Whether the members can have these strides, which are even.
  static bool serves(std::span<const u32> strides);

  LargePrimes(std::span<const u32> strides, u64 bitmap_bytes, u32 threads, const VectorPath& path,
              const Tuning& tuning);

  /// The size of a bitmap that repays making the primes up to a root.
  static u64 wanted_bitmap_bytes(u64 root, u32 threads, const Tuning& tuning);

  static u64 bytes_needed(u64 members, u64 bitmap_bytes, u32 threads, const Tuning& tuning);

  /// The nanoseconds of one thread for one bitmap. A share of its offsets lie on the wheel.
  static double cost(std::span<const u32> strides, double offsets, double share, Range primes,
                     const Tuning& tuning);

  /// Clears the bitmap, and marks the multiples of the primes in `primes`, which lie above
  /// kSeedLimit and below the members. It may leave out those that a prime up to 47 divides.
  /// `segments` has one for each thread.
  void mark(const BitmapLayout& layout, Range primes, std::span<Segment> segments);

  /// One more word can be read after it.
  u64* bitmap() const { return bitmap_.data<u64>(); }

 private:
  struct Source;
  class Lister;

  u32* bucket(u64 set, u32 band) const {
    return buckets_.data<u32>() + (set * bands_ + band) * bucket_capacity_;
  }
  std::span<u64> words_of_band(u32 band) const;
  void empty_buckets(u32 band);
  void mark_past_full_bucket(u32 bit);

  VectorPath::FindOffsets find_offsets_;
  Tuning tuning_;
  u64 bitmap_bytes_;
  u32 bands_;
  u32 bucket_limit_;
  u32 bucket_capacity_;  // with room for prefetching
  std::vector<StrideFilter> filters_;
  WheelPrimes seeds_;
  Pages bitmap_;
  Pages buckets_;                        // [set][band][bucket_capacity_]
  std::vector<std::vector<u32>> sizes_;  // [set][band]
  std::atomic<bool> pause_wanted_ = false;
  std::atomic<bool> has_full_bucket_ = false;
};

}  // namespace warpsieve::cpu
