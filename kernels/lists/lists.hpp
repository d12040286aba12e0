// Work on lists of numbers in device memory. This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::gpu {

/// For u64 and u128.
template <class Number>
void test_numbers(DeviceSpan<const Number> numbers, u8* answers, const DeviceLimits& limits,
                  StreamHandle stream);

}  // namespace warpsieve::gpu
