// What the threads of a block do together. Every thread must make each of these calls.
#pragma once

#include <array>

#include "kernels/block/warp.cuh"

namespace warpsieve::gpu {

/// Zeroes shared memory in 16-byte pieces. The caller synchronises.
__device__ inline void block_clear(void* memory, u32 bytes) {
  auto* quads = static_cast<uint4*>(memory);
  for (u32 quad = threadIdx.x; quad < bytes / 16; quad += blockDim.x) quads[quad] = uint4{};
}

/// The caller synchronises.
template <class T>
__device__ void block_copy(T* to, const T* from, u32 count) {
  for (u32 index = threadIdx.x; index < count; index += blockDim.x) to[index] = from[index];
}

__device__ inline u32 block_min(u32 value) {
  __shared__ std::array<u32, kWarpSize> warp_values;
  value = warp_min(value);
  __syncthreads();  // an earlier call may still be reading
  if (lane_index() == 0) warp_values[warp_index()] = value;
  __syncthreads();
  return warp_min(lane_index() < warps_in_block() ? warp_values[lane_index()] : kMaxU32);
}

__device__ inline u32 block_max(u32 value) { return ~block_min(~value); }

/// Replaces each value by the sum of those before it, and returns the total. The values must be
/// visible to the whole block on entry, and are again on return.
__device__ inline u32 block_exclusive_scan(u32* values, u32 count) {
  __shared__ std::array<u32, kWarpSize> warp_totals;
  const u32 share = divide_up(count, blockDim.x);
  const u32 begin = threadIdx.x * share;
  const u32 end = min(begin + share, count);

  u32 own_total = 0;
  for (u32 index = begin; index < end; ++index) own_total += values[index];
  const u32 through_lane = warp_inclusive_sum(own_total);
  if (lane_index() == kWarpSize - 1) warp_totals[warp_index()] = through_lane;
  __syncthreads();

  const u32 warp_total = lane_index() < warps_in_block() ? warp_totals[lane_index()] : 0;
  const u32 through_warp = warp_inclusive_sum(warp_total);
  u32 running = from_lane(through_warp - warp_total, warp_index()) + through_lane - own_total;
  for (u32 index = begin; index < end; ++index) {
    const u32 value = values[index];
    values[index] = running;
    running += value;
  }
  __syncthreads();
  return from_last_lane(through_warp);
}

}  // namespace warpsieve::gpu
