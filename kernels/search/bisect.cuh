#pragma once

#include <cuda_runtime.h>

#include "kernels/search/search.hpp"

namespace warpsieve::gpu {

__device__ inline Finding finding_at(const u64* keys, u32 size, u32 keys_below, u64 query) {
  return {keys_below, keys_below < size && keys[keys_below] == query};
}

/// One thread's binary search. Its steps depend on `size` alone, so a warp does not diverge.
__device__ inline Finding bisect(const u64* keys, u32 size, u64 query) {
  u32 below = 0;
  for (u32 candidates = size; candidates != 0; candidates /= 2) {
    if (keys[below + candidates / 2] < query) below += candidates - candidates / 2;
  }
  return finding_at(keys, size, below, query);
}

}  // namespace warpsieve::gpu
