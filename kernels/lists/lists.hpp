// Work on lists of numbers in device memory. This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::gpu {

void test_numbers(DeviceSpan<const u64> numbers, u8* answers, const DeviceLimits& limits,
                  StreamHandle stream);

}  // namespace warpsieve::gpu
