#include "api/callers_device.hpp"

#include "sieve/gpu_access.hpp"

namespace warpsieve::detail {

CallersDevice::~CallersDevice() {
  try {
    change_to(device_);
  } catch (const MachineError&) {
    // CUDA has failed, as the caller learns from its next call.
  }
}

int CallersDevice::arm() {
  count_gpus();  // which says why, if there are none
  if (!device_) device_ = current_gpu();
  return *device_;
}

std::optional<int> CallersDevice::change_to(std::optional<int> device) {
  if (!device) return std::nullopt;
  const int before = current_gpu();
  if (before != *device) create_gpu_context(*device);
  return before;
}

}  // namespace warpsieve::detail
