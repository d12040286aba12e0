// How the host reaches a GPU. A build without CUDA links api/no_gpu.cpp in its place.
#pragma once

#include <vector>

#include "kernels/runtime/device.hpp"
#include "sieve/engine.hpp"

namespace warpsieve {

/// Each of these throws MachineError with the reason if there is no usable GPU.
int count_gpus();
std::vector<gpu::DeviceDescription> describe_gpus();

/// The calling thread's GPU. Asking creates no context.
int current_gpu();

/// Makes a GPU the calling thread's current one, and creates its context if it has none.
void open_gpu(int device);

/// Times the calling thread's GPU, for DeviceLimits::multiprocessor_speed.
double measure_gpu();

/// An engine on the calling thread's GPU. Any thread may use it, and then has that GPU as its own.
Engine make_gpu_engine(u32 threads, std::optional<u64> memory_cap = {},
                       KernelChoice kernel = KernelChoice::kAuto, double multiprocessor_speed = 1);

}  // namespace warpsieve
