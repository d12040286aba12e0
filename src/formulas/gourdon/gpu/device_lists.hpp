#pragma once

#include <utility>

#include "formulas/gourdon/plan.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/memory.hpp"

namespace warpsieve::gourdon {

/// The lists of math/gourdon/tables.hpp, made on the device. They are complete once the stream is.
class DeviceLists {
 public:
  /// Without floors there are only the primes, and their rank table ends at y.
  DeviceLists(const Plan& plan, const ListFloors& floors, const gpu::DeviceLimits& limits,
              gpu::StreamHandle stream);

  const Tables& tables() const { return tables_; }

 private:
  gpu::DeviceBuffer<u8> ranks_;
  gpu::DeviceBuffer<u8> entries_;
  Tables tables_;
};

/// Arrays that share one allocation, as each allocation takes as long as a small kernel.
class ArrayLayout {
 public:
  /// Returns the new array's offset.
  template <class T>
  u64 add(u64 size) {
    return std::exchange(bytes_, round_up(bytes_ + size * sizeof(T), 256U));
  }

  u64 bytes() const { return bytes_; }

 private:
  u64 bytes_ = 0;
};

/// Queues a copy of `values` to `memory`, and returns where they will be.
template <class T>
T* queue_upload(u8* memory, const std::vector<T>& values, gpu::StreamHandle stream) {
  gpu::queue_copy(memory, values.data(), values.size() * sizeof(T), stream);
  return reinterpret_cast<T*>(memory);
}

}  // namespace warpsieve::gourdon
