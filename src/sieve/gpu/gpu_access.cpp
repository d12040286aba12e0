#include "sieve/gpu_access.hpp"

#include "sieve/gpu/gpu_engine.hpp"

namespace warpsieve {

int count_gpus() { return gpu::device_count(); }

std::vector<gpu::DeviceDescription> describe_gpus() {
  std::vector<gpu::DeviceDescription> devices(gpu::device_count());
  int index = 0;
  for (auto& device : devices) device = gpu::describe_device(index++);
  return devices;
}

int current_gpu() { return gpu::current_device(); }

void create_gpu_context(int device) { gpu::open_device(device); }

std::unique_ptr<Engine> make_gpu_engine(int device, const EngineOptions& options) {
  gpu::use_device(device);
  gpu::require_kernel_code();
  return std::make_unique<gpu::GpuEngine>(options, gpu::current_device_limits());
}

Pending<void> append_primes_on_device(Engine& engine, Range chunk, DeviceList& list) {
  return dynamic_cast<gpu::GpuEngine&>(engine).append_primes(chunk, list);
}

}  // namespace warpsieve
