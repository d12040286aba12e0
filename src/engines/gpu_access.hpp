// The only door to the GPU. A build without CUDA compiles no_gpu.cpp behind it.
#pragma once

#include <memory>
#include <vector>

#include "engines/engine.hpp"
#include "engines/options.hpp"
#include "runtime/device.hpp"

namespace warpsieve {

/// Each of these throws MachineError with the reason if there is no usable GPU.
int count_gpus();
std::vector<gpu::DeviceDescription> describe_gpus();
void create_gpu_context(int device);

/// Call create_gpu_context() first. Both make the device the calling thread's current one.
std::unique_ptr<Engine> make_gpu_engine(int device, const EngineOptions& options);

}  // namespace warpsieve
