// A range's primes, left in the caller's device memory.
#pragma once

#include "schedule/scheduler.hpp"
#include "warpsieve/device.hpp"

namespace warpsieve {

/// The caller's array, which is filled from its start on the caller's stream.
struct DeviceList {
  DeviceSpan<u64> room;
  CudaStream stream = nullptr;
  u64 size = 0;
};

/// The scheduler has one engine, on the GPU that holds the array. Throws RequestError if the primes
/// do not fit.
void fill_device_list(const Scheduler& scheduler, Range range, DeviceList& list);

/// A worker that appends each unit's primes to the list, and returns their number.
Worker<u64> start_device_list_worker(gpu::Context& context, Range range, DeviceList& list);

}  // namespace warpsieve
