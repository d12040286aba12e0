// The folds that count between the multiples of a step. This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "math/folds/folds.hpp"

namespace warpsieve::gpu {

/// Both add to the fold's counters.
void count_by_step(const PrimeBits& bits, const CountSteps& fold, u32* counters,
                   const DeviceLimits& limits, StreamHandle stream);
void count_by_step(const PrimeBits& bits, const CountStepResidues& fold, u32* counters,
                   const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
