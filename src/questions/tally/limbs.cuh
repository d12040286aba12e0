#pragma once

#include "kernels/block/warp.cuh"
#include "questions/tally/terms.hpp"

namespace warpsieve::gpu {

__device__ inline u64 limb_of(const WideSum& sum, u32 limb) {
  return static_cast<u32>((limb < 4 ? sum.low : sum.high) >> limb % 4 * 32);
}

/// Adds a sum to a total in global memory.
__device__ inline void add_limbs(sums::LimbSums* total, const WideSum& sum) {
#pragma unroll
  for (u32 limb = 0; limb < 8; ++limb) {
    if (const u64 value = limb_of(sum, limb); value != 0)
      atomicAdd(reinterpret_cast<unsigned long long*>(&total->limbs[limb]), value);
  }
}

/// The same for the sums of all lanes, and one total.
__device__ inline void warp_add_limbs(sums::LimbSums* total, const WideSum& sum) {
#pragma unroll
  for (u32 limb = 0; limb < 8; ++limb) warp_add_to(&total->limbs[limb], limb_of(sum, limb));
}

}  // namespace warpsieve::gpu
