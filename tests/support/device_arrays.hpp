#pragma once

#include <vector>

#include "kernels/runtime/memory.hpp"

namespace warpsieve::test {

template <class T>
gpu::DeviceBuffer<T> upload(const std::vector<T>& values) {
  gpu::DeviceBuffer<T> buffer(values.size());
  buffer.upload(values, nullptr);
  return buffer;
}

template <class T>
std::vector<T> download(const T* from, u64 count) {
  std::vector<T> values(count);
  gpu::copy_bytes(values.data(), from, count * sizeof(T), nullptr);
  return values;
}

template <class T>
std::vector<T> download(const gpu::DeviceBuffer<T>& buffer) {
  return download(buffer.data(), buffer.size());
}

}  // namespace warpsieve::test
