#pragma once

#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::gpu {

/// Where a block adds to counters in global memory. A few are kept in shared memory and added at
/// the end. With more, atomics in global memory seldom collide. The whole block makes each call.
class BlockCounters {
 public:
  static constexpr u32 shared_bytes(u32 size) { return size <= kMostShared ? size * 4 : 0; }

  /// For threads that stride through `items`. The blocks are few, as each adds all its counters.
  static Grid grid_for(u64 items, u32 size, const DeviceLimits& limits) {
    return {std::min(divide_up(items, limits.threads_per_block), u64{2} * limits.multiprocessors),
            limits.threads_per_block, shared_bytes(size)};
  }

  __device__ BlockCounters(u32* counters, u32 size)
      : counters_(counters), shared_size_(shared_bytes(size) / 4) {
    for (u32 i = threadIdx.x; i < shared_size_; i += blockDim.x) shared_memory<u32>()[i] = 0;
    __syncthreads();
  }

  __device__ u32* data() const { return shared_size_ != 0 ? shared_memory<u32>() : counters_; }

  __device__ void finish() const {
    __syncthreads();
    for (u32 i = threadIdx.x; i < shared_size_; i += blockDim.x) {
      if (const u32 count = shared_memory<u32>()[i]; count != 0) atomicAdd(counters_ + i, count);
    }
  }

 private:
  static constexpr u32 kMostShared = 4096;

  u32* counters_;
  u32 shared_size_;
};

}  // namespace warpsieve::gpu
