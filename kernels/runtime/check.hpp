#pragma once

#include <cuda_runtime.h>

#include <string>

#include "warpsieve/errors.hpp"

namespace warpsieve::gpu {

/// Throws if a CUDA call failed. `action` completes "the GPU failed to ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // so that the next call is not blamed for it
  throw MachineError(std::string("the GPU failed to ") + action + ": " +
                     cudaGetErrorString(status));
}

/// For destructors, which cannot throw. A release fails only when the context is broken, which
/// the next checked call reports, or when the process is ending.
inline void check_release(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

}  // namespace warpsieve::gpu
