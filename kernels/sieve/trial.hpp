// The first kernel that a GPU runs. This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"

namespace warpsieve::gpu {

/// Throws MachineError if this build holds no code for the current device.
void require_kernel_code();

/// Times some marks on each multiprocessor of the current device. The speed is 1, 1/2, 1/4 or 1/8
/// of an H100's, so that noise seldom changes a plan.
double measure_multiprocessor_speed();

}  // namespace warpsieve::gpu
