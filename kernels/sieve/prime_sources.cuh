// Where a MultipleWalk takes its primes from. Both sources offer:
//   Prime    the type of a prime
//   has()    whether the warp has more tasks
//   take()   the next task: a prime for each lane, in one of `Progressions`
#pragma once

#include <utility>

#include "kernels/sieve/list_hits.hpp"
#include "kernels/sieve/unpack_primes.cuh"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {

template <class Prime>
struct PrimeTask {
  Prime prime;
  u32 progression;
  bool is_spare;  // the lane has no prime of its own, and so no hits
};

/// A warp's share of a packed list.
template <u32 Progressions>
class StoredPrimes {
 public:
  using Prime = u32;

  __device__ explicit StoredPrimes(const LargePrimes& primes)
      : primes_(primes),
        next_task_(primes.begin / kWarpSize * Progressions + warp_index_in_grid()) {
    read_ahead();
  }

  __device__ bool has() const { return next_task_ < primes_.end / kWarpSize * Progressions; }

  __device__ PrimeTask<Prime> take() {
    // Repeats would all hit the same few segments, whose lists have no room for that.
    const PrimeTask<Prime> task{next_.unpack(), next_task_ % Progressions, next_.is_repeat()};
    next_task_ += warps_in_grid();
    read_ahead();
    return task;
  }

 private:
  __device__ void read_ahead() {
    if (has()) next_ = PackedGroup(primes_.list, next_task_ / Progressions);
  }

  const LargePrimes& primes_;
  u32 next_task_;
  PackedGroup next_;
};

/// A warp's share of the primes that a sieve has just made. Each lane goes through words of its
/// own, so all of them have a prime until nearly the end.
template <u32 Progressions>
class SievedPrimes {
 public:
  using Prime = u64;

  /// The warp adds the number of its primes to `*count`.
  __device__ SievedPrimes(const PrimeBits& bits, u64* count)
      : words_(reinterpret_cast<const u32*>(bits.words)),
        size_(2 * bits.size()),
        origin_(bits.origin()),
        count_(count) {
    read_ahead();
  }

  __device__ bool has() {
    if (progression_ != 0) return true;
    // A word without a prime leaves its lane idle once, which is cheaper than a loop.
    const bool has_word = next_word_ < size_;
    if (left_ == 0 && has_word) {
      left_ = next_;
      start_ = origin_ + u64{next_word_} * (kWordWidth / 2);
      taken_ += __popc(left_);
      next_word_ += static_cast<u32>(threads_in_grid());
      read_ahead();
    }
    if (__any_sync(kAllLanes, left_ != 0 || has_word) != 0) return true;
    if (__any_sync(kAllLanes, taken_ != 0) != 0) warp_add_to(count_, std::exchange(taken_, 0));
    return false;
  }

  __device__ PrimeTask<Prime> take() {
    const u32 bit = highest_bit(left_ | 1);
    const PrimeTask<Prime> task{start_ + offset_of_bit(bit), progression_, left_ == 0};
    progression_ = (progression_ + 1) % Progressions;
    if (progression_ == 0) left_ &= ~(1U << bit);
    return task;
  }

 private:
  __device__ void read_ahead() {
    if (next_word_ < size_) next_ = words_[next_word_];
  }

  const u32* words_;
  u32 size_;
  u64 origin_;
  u64* count_;
  u32 next_word_ = static_cast<u32>(thread_index_in_grid());
  u32 next_ = 0;
  u32 left_ = 0;
  u64 start_ = origin_;
  u32 taken_ = 0;
  u32 progression_ = 0;
};

}  // namespace warpsieve::gpu
