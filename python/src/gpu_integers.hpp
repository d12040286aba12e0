// Checks and converts arrays of u32 or u64 in device memory. This header needs no CUDA.
#pragma once

#include "kernels/runtime/stream.hpp"
#include "math/integers.hpp"

namespace warpsieve::gpu {

/// How many of the numbers are above `most`. It waits for the stream.
template <class T>
u64 count_above(DeviceSpan<const T> numbers, T most, StreamHandle stream);

/// Queues a copy with the other width. Every number must fit that.
template <class From, class To>
void convert(DeviceSpan<const From> numbers, To* copy, StreamHandle stream);

}  // namespace warpsieve::gpu
