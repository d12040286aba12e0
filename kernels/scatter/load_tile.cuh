#pragma once

#include "kernels/block/ptx.cuh"
#include "kernels/scatter/group_tile.cuh"
#include "warpsieve/stages.hpp"

namespace warpsieve::gpu {

/// The block reads the tile that starts at `first`. Slots past the end repeat its last key.
__device__ inline HeldKeys load_tile(DeviceSpan<const u32> keys, u64 first) {
  const u32 tile_size = blockDim.x * kTileKeysPerThread;
  const auto size = static_cast<u32>(std::min<u64>(keys.size - first, tile_size));
  const u32* tile = keys.data + first;
  HeldKeys held;
  if (size == tile_size && reinterpret_cast<std::uintptr_t>(tile) % sizeof(uint4) == 0) {
    held.read_quads(tile);
  } else {
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; ++slot) {
      held.keys[slot] = tile[min(HeldKeys::index_of(slot), size - 1)];
    }
  }
  held.keep_first(size);
  return held;
}

/// A block that fills its multiprocessor has nothing else to hide the wait for its next tile.
__device__ inline void prefetch_tile(DeviceSpan<const u32> keys, u64 first) {
  const u64 line = first + u64{threadIdx.x} * kTileKeysPerThread;
  if (line < keys.size) prefetch_to_l2(keys.data + line);
}

}  // namespace warpsieve::gpu
