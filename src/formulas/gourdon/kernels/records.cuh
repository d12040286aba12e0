#pragma once

#include "formulas/gourdon/kernels/kernels.hpp"
#include "kernels/block/warp.cuh"

namespace warpsieve::gpu {

__device__ inline StageRecord* launch_records(const Records& records) {
  return reinterpret_cast<StageRecord*>(records.memory) + 1;
}

template <class Record = StageRecord>
__device__ Record* task_records(const Records& records, u32 task) {
  return reinterpret_cast<Record*>(records.memory + records.result_bytes() +
                                   u64{task} * records.task_bytes());
}

/// Adds all lanes' values to the launch's sum. Every lane must call it.
__device__ inline void warp_add_leaves(const Records& records, i128 value) {
  if (__all_sync(kAllLanes, value == 0) != 0) return;
  auto sum = static_cast<u128>(value);
#pragma unroll
  for (int distance = 1; distance < int{kWarpSize}; distance *= 2) {
    sum += u128{__shfl_xor_sync(kAllLanes, static_cast<u64>(sum >> 64), distance)} << 64 |
           __shfl_xor_sync(kAllLanes, static_cast<u64>(sum), distance);
  }
  if (lane_index() != 0) return;
  auto* const words = reinterpret_cast<unsigned long long*>(records.memory);
  const auto low = static_cast<u64>(sum);
  const u64 carry = atomicAdd(words, low) + low < low ? 1 : 0;
  const u64 high = static_cast<u64>(sum >> 64) + carry;
  if (high != 0) atomicAdd(words + 1, high);
}

/// Adds all lanes' values to a task's weight. Every lane must call it.
__device__ inline void warp_add_weight(StageRecord& record, u64 weight) {
  if (__any_sync(kAllLanes, weight != 0) != 0)
    warp_add_to(reinterpret_cast<u64*>(&record.weight), weight);
}

}  // namespace warpsieve::gpu
