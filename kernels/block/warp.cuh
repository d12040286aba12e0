// What the 32 lanes of a warp do together. Every lane must make each of these calls.
#pragma once

#include <cuda_runtime.h>

#include "kernels/block/ptx.cuh"
#include "kernels/runtime/device.hpp"
#include "math/integers.hpp"

namespace warpsieve::gpu {

inline constexpr u32 kAllLanes = kMaxU32;

__device__ inline u32 lane_index() { return threadIdx.x % kWarpSize; }
__device__ inline u32 warp_index() { return threadIdx.x / kWarpSize; }
__device__ inline u32 warps_in_block() { return blockDim.x / kWarpSize; }
__device__ inline u32 warp_index_in_grid() { return blockIdx.x * warps_in_block() + warp_index(); }
__device__ inline u32 warps_in_grid() { return gridDim.x * warps_in_block(); }

__device__ inline u64 thread_index_in_grid() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline u64 threads_in_grid() { return u64{gridDim.x} * blockDim.x; }

template <class T>
__device__ T from_lane(T value, u32 lane) {
  return __shfl_sync(kAllLanes, value, static_cast<int>(lane));
}

template <class T>
__device__ T from_last_lane(T value) {
  return from_lane(value, kWarpSize - 1);
}

/// As from_lane(), but the compiler knows that all lanes get the same. It can then keep the value,
/// and what follows from it, in registers that the warp shares.
__device__ inline u32 uniform_from_lane(u32 value, u32 lane) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  return __reduce_or_sync(kAllLanes, lane_index() == lane ? value : 0);
#else
  return from_lane(value, lane);
#endif
}

/// A shared_address() that the compiler will keep, and not work out again at every use.
__device__ inline u32 pinned_address(const void* memory) {
  return uniform_from_lane(shared_address(memory), 0);
}

/// Gives every lane the combination of all lanes' values.
template <class T, class Combine>
__device__ T warp_reduce(T value, Combine combine) {
#pragma unroll
  for (int distance = 1; distance < int{kWarpSize}; distance *= 2) {
    value = combine(value, __shfl_xor_sync(kAllLanes, value, distance));
  }
  return value;
}

template <class T>
__device__ T warp_sum(T value) {
  return warp_reduce(value, [](T a, T b) { return a + b; });
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
__device__ inline u32 warp_sum(u32 value) { return __reduce_add_sync(kAllLanes, value); }
#endif

__device__ inline u32 warp_min(u32 value) {
  return warp_reduce(value, [](u32 a, u32 b) { return a < b ? a : b; });
}

__device__ inline u32 warp_max(u32 value) { return ~warp_min(~value); }

/// The sum over this lane and those below it.
__device__ inline u32 warp_inclusive_sum(u32 value) {
#pragma unroll
  for (u32 distance = 1; distance < kWarpSize; distance *= 2) {
    value = add_from_below(value, distance);
  }
  return value;
}

/// Advances a counter by one for the whole warp, and gives every lane its old value.
__device__ inline u32 warp_take_ticket(u32* counter) {
  return from_lane(lane_index() == 0 ? atomicInc(counter, kMaxU32 - 1) : 0, 0);
}

/// Adds all lanes' values to a total in global memory.
template <class T>
__device__ void warp_add_to(u64* total, T value) {
  const T sum = warp_sum(value);
  if (lane_index() == 0) atomicAdd(reinterpret_cast<unsigned long long*>(total), sum);
}

/// The index of the lowest set bit. There must be one.
__device__ inline u32 lowest_bit(u32 bits) { return __ffs(static_cast<int>(bits)) - 1; }

/// The index of the highest set bit. There must be one.
__device__ inline u32 highest_bit(u32 bits) { return 31 - __clz(static_cast<int>(bits)); }

}  // namespace warpsieve::gpu
