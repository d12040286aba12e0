// The fold CountGaps. This header needs no CUDA.
#pragma once

#include "kernels/bits/fold.hpp"

namespace warpsieve::gpu {

void count_gaps(const PrimeBits& bits, const DeviceFoldResult& result, const DeviceLimits& limits,
                StreamHandle stream);

}  // namespace warpsieve::gpu
