#pragma once

#include "kernels/block/warp.cuh"
#include "math/folds/fold_result.hpp"

namespace warpsieve::gpu {

/// A thread's part of a Summary. Only its first and last word with a prime are searched for their
/// ends.
class WordTally {
 public:
  /// Words must come in ascending order.
  __device__ void add(u32 word, u64 primes) {
    primes_ += count_ones(primes);
    if (primes == 0) return;
    first_ = min(first_, word);
    last_ = word;
  }

  /// The whole warp calls this.
  __device__ void add_to(Summary* summary, const PrimeBits& bits) const {
    Summary own;
    if (primes_ != 0) {
      own.note_ends(first_, bits.words[first_]);
      own.note_ends(last_, bits.words[last_]);
    }
    warp_add_to(&summary->primes, primes_);
    const u32 first = warp_max(own.first_bit_complement);
    const u32 last = warp_max(own.last_bit);
    if (lane_index() != 0) return;
    atomicMax(&summary->first_bit_complement, first);
    atomicMax(&summary->last_bit, last);
  }

 private:
  u32 primes_ = 0;
  u32 first_ = kMaxU32;
  u32 last_ = 0;
};

}  // namespace warpsieve::gpu
