// Tasks run side by side, so each counts only from its own start. It leaves a record, from which
// carry_counts() adds what the tasks before it counted.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"

namespace warpsieve::gpu {

/// One stage of a sieve, in one task.
struct alignas(16) StageRecord {
  u64 count;   // the survivors
  i64 weight;  // how often the task's leaves take the survivors before it
};

/// One launch's results in device memory, which starts as zeros: the 128-bit sum of the leaves,
/// a record of each stage for the whole launch, and then one for each task.
struct Records {
  u8* memory = nullptr;
  u32 tasks = 0;
  u32 stages = 1;

  constexpr u64 result_bytes() const { return (1 + u64{stages}) * sizeof(StageRecord); }
  constexpr u64 bytes() const { return result_bytes() + u64{tasks} * stages * sizeof(StageRecord); }
};

/// Completes the sum, and fills in the records of the whole launch.
void carry_counts(const Records& records, const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
