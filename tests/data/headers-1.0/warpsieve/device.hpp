// Device memory and streams, spelled so that no CUDA header is needed.
#pragma once

#include <concepts>
#include <cstddef>

struct CUstream_st;

namespace warpsieve {

/// The same type as cudaStream_t.
using CudaStream = CUstream_st*;

/// An array in device memory, which the caller owns.
template <class T>
struct DeviceSpan {
  T* data = nullptr;
  std::size_t size = 0;

  template <std::same_as<const T> Constant>
  constexpr operator DeviceSpan<Constant>() const {  // NOLINT(google-explicit-constructor)
    return {data, size};
  }
};

}  // namespace warpsieve
