// Runs a program on a list in device memory. This header needs no CUDA.
#pragma once

#include "conditions/program.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::conditions {

struct DeviceFilter {
  static constexpr u32 kMostSlices = 8192;

  struct Outcome {
    u32 tickets;  // each gives a warp a few more matches
    u32 passed;
    /// Of the first place at which the condition has no value, or 0 if there is none.
    u32 fault_complement;
    u32 checksum;  // of the value of every step
  };

  DeviceSpan<const u64> list;  // of fewer than 2^31 indices
  /// It starts as zeros, and gets a 1 at each place that passes. A bare count needs none.
  u8* verdicts;
  Outcome* outcome;  // starts as zeros
  gpu::DeviceLimits limits;
  gpu::StreamHandle stream;
};

/// Only a narrow program can be taken as light.
template <class Value, bool IsLight>
void queue_tests(const DeviceFilter& filter, const Code<Value>& code, u32 tests);

/// Writes the indices that have passed, in order. `scratch` has kMostSlices + 1 places.
void queue_passers(const DeviceFilter& filter, u32* scratch, u64* passers);

}  // namespace warpsieve::conditions
