// The only door to the GPU. A build without CUDA compiles no_gpu.cpp behind it.
#pragma once

#include <memory>
#include <vector>

#include "kernels/runtime/device.hpp"
#include "sieve/device_list.hpp"
#include "sieve/engine.hpp"
#include "sieve/options.hpp"

namespace warpsieve {

/// Each of these throws MachineError with the reason if there is no usable GPU.
int count_gpus();
std::vector<gpu::DeviceDescription> describe_gpus();
int current_gpu();
void create_gpu_context(int device);

/// Call create_gpu_context() first. Both make the device the calling thread's current one.
std::unique_ptr<Engine> make_gpu_engine(int device, const EngineOptions& options);

/// Starts on a chunk, with an engine from make_gpu_engine() that is prepared for bits.
Pending<void> append_primes_on_device(Engine& engine, Range chunk, DeviceList& list);

}  // namespace warpsieve
