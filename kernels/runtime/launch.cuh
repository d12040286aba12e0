#pragma once

#include <algorithm>

#include "kernels/runtime/check.hpp"
#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "math/integers.hpp"

// Every kernel's dynamic shared memory, as CUDA declares it. It starts in bank 0.
extern __shared__ __align__(128) uint4 dynamic_shared_memory[];  // NOLINT(modernize-avoid-c-arrays)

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

/// For a kernel whose threads stride through `items` on their own.
inline Grid grid_for_items(u64 items, const DeviceLimits& limits) {
  const u32 threads = std::min(limits.threads_per_block, 256U);
  return {std::min(divide_up(items, threads), u64{64} * limits.multiprocessors), threads};
}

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
