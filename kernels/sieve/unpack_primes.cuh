#pragma once

#include "kernels/block/warp.cuh"
#include "kernels/sieve/packed_primes.hpp"

namespace warpsieve::gpu {

/// A lane's share of a group of 32 primes. It can be read well before it is needed.
class PackedGroup {
 public:
  PackedGroup() = default;
  __device__ PackedGroup(const PackedPrimes& list, u32 group)
      : base_(list.group_bases[group]),
        half_gap_(list.half_gaps[group * kWarpSize + lane_index()]) {}

  /// Gives each lane of the warp its prime.
  __device__ u32 unpack() const { return base_ + 2 * warp_inclusive_sum(half_gap_); }

  /// Whether this lane's prime only fills the last batch.
  __device__ bool is_repeat() const { return half_gap_ == 0; }

 private:
  u32 base_ = 0;
  u32 half_gap_ = 0;
};

}  // namespace warpsieve::gpu
