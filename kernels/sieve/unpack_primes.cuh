#pragma once

#include "block/warp.cuh"
#include "sieve/packed_primes.hpp"

namespace warpsieve::gpu {

/// Gives each lane of the warp its prime of a group.
__device__ inline u32 unpack_prime(const PackedPrimes& list, u32 group) {
  const u32 half_gap = list.half_gaps[group * kWarpSize + lane_index()];
  return list.group_bases[group] + 2 * warp_inclusive_sum(half_gap);
}

}  // namespace warpsieve::gpu
