#pragma once

#include "math/integers.hpp"
#include "runtime/check.hpp"
#include "runtime/device.hpp"
#include "runtime/stream.hpp"

// Every kernel's dynamic shared memory, as CUDA declares it.
extern __shared__ uint4 dynamic_shared_memory[];  // NOLINT(modernize-avoid-c-arrays)

namespace warpsieve::gpu {

template <class T>
__device__ T* shared_memory() {
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

struct Grid {
  u64 blocks = 1;
  u32 threads = 0;
  u64 shared_bytes = 0;
};

/// A kernel gets more shared memory than this only by asking. The ask is for all that the device
/// has, so that host threads that launch different sizes cannot undercut each other.
inline constexpr u64 kUnaskedSharedBytes = 48 * kKiB - kStaticSharedBytes;

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Grid grid, StreamHandle stream,
            const Arguments&... arguments) {
  if (grid.blocks == 0) return;
  if (grid.shared_bytes > kUnaskedSharedBytes) {
    const auto all = static_cast<int>(current_device_limits().dynamic_shared_bytes());
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, all),
          "grant shared memory");
  }
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<u32>(grid.blocks));
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a kernel");
}

}  // namespace warpsieve::gpu
