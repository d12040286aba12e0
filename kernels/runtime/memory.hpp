// Device memory and copies. This header needs no CUDA.
#pragma once

#include <memory>
#include <span>

#include "kernels/runtime/stream.hpp"
#include "math/integers.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::gpu {

void* allocate_bytes(u64 bytes);
void release_bytes(void* memory) noexcept;
void zero_bytes(void* memory, u64 bytes, StreamHandle stream);

/// Copies in any direction after the stream's earlier work. The second waits for the copy.
void queue_copy(void* to, const void* from, u64 bytes, StreamHandle stream);
void copy_bytes(void* to, const void* from, u64 bytes, StreamHandle stream);

/// Owns host memory that the device can copy to while the host goes on.
class PinnedBuffer {
 public:
  explicit PinnedBuffer(u64 bytes);

  u8* data() const { return memory_.get(); }

 private:
  struct Release {
    void operator()(u8* memory) const noexcept;
  };
  std::unique_ptr<u8, Release> memory_;
};

/// Owns an uninitialised array on the current device.
template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(u64 size)
      : memory_(static_cast<T*>(allocate_bytes(size * sizeof(T)))), size_(size) {}
  DeviceBuffer(std::span<const T> values, StreamHandle stream) : DeviceBuffer(values.size()) {
    upload(values, stream);
  }

  T* data() const { return memory_.get(); }
  u64 size() const { return size_; }
  u64 bytes() const { return size_ * sizeof(T); }

  DeviceSpan<T> span() const { return {data(), size_}; }

  void zero(StreamHandle stream) { zero_bytes(data(), bytes(), stream); }

  /// Overwrites the first elements.
  void upload(std::span<const T> values, StreamHandle stream) {
    copy_bytes(data(), values.data(), values.size_bytes(), stream);
  }

  T read(u64 index, StreamHandle stream) const {
    T value{};
    copy_bytes(&value, data() + index, sizeof(T), stream);
    return value;
  }

 private:
  struct Release {
    void operator()(T* memory) const noexcept { release_bytes(memory); }
  };
  std::unique_ptr<T, Release> memory_;
  u64 size_ = 0;
};

}  // namespace warpsieve::gpu
