#include "api/callers_device.hpp"

#include "sieve/gpu_access.hpp"

namespace warpsieve {

CallersDevice::CallersDevice(bool is_gpu_in_use) {
  if (is_gpu_in_use) device_ = current_gpu();
}

void CallersDevice::restore() const {
  if (device_ && current_gpu() != *device_) open_gpu(*device_);
}

}  // namespace warpsieve
