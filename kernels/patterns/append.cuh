#pragma once

#include "kernels/block/warp.cuh"
#include "kernels/patterns/pattern_sieve.hpp"

namespace warpsieve::gpu {

/// Makes room in a list for `count` indices of each lane, and returns the place of this lane's.
__device__ inline u64 warp_reserve(const IndexList& list, u32 count) {
  const u32 through_lane = warp_inclusive_sum(count);
  u64 first = 0;
  if (lane_index() == kWarpSize - 1 && through_lane != 0)
    first = atomicAdd(reinterpret_cast<unsigned long long*>(list.size), through_lane);
  return from_last_lane(first) + through_lane - count;
}

}  // namespace warpsieve::gpu
