#pragma once

#include <array>

#include "block/block.cuh"
#include "scatter/tiles.hpp"

namespace warpsieve::gpu {

using TileKeys = std::array<u32, kTileKeysPerThread>;

/// Where a thread's `slot`-th key lies in its tile.
__device__ inline u32 index_in_tile(u32 slot) { return slot * blockDim.x + threadIdx.x; }

/// A counting sort of one tile by band, in grouping_shared_bytes() of shared memory.
class TileGrouper {
 public:
  __device__ TileGrouper(const Tiles& tiles, u32* shared)
      : tiles_(tiles), keys_(shared), cursors_(shared + tiles.tile_size) {}

  /// Room for a tile, free for the caller's use until it calls group().
  __device__ u32* staging() const { return keys_; }

  /// Orders the block's keys in shared memory. Bit `slot` of `present` says which keys count.
  __device__ void group(const TileKeys& keys, u32 present) const {
    for (u32 band = threadIdx.x; band < tiles_.bands; band += blockDim.x) cursors_[band] = 0;
    __syncthreads();
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; ++slot) {
      if ((present >> slot & 1) != 0) atomicAdd(cursor_of(keys[slot]), 1);
    }
    __syncthreads();
    block_exclusive_scan(cursors_, tiles_.bands);
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; ++slot) {
      if ((present >> slot & 1) != 0) keys_[atomicAdd(cursor_of(keys[slot]), 1)] = keys[slot];
    }
    __syncthreads();
  }

  __device__ u32 run_length(u32 band) const {
    return cursors_[band] - (band == 0 ? 0 : cursors_[band - 1]);
  }

  /// Writes the grouped keys out as tile number `tile`. The caller synchronises before reuse.
  __device__ void store(u32 tile) const {
    const u32 size = cursors_[tiles_.bands - 1];
    u32* out = tiles_.keys + u64{tile} * tiles_.tile_size;
    block_copy(reinterpret_cast<uint4*>(out), reinterpret_cast<const uint4*>(keys_), size / 4);
    // Readers load whole quads, so the last one is filled with repeats of the last key.
    if (const u32 index = round_down(size, 4U) + threadIdx.x; index < round_up(size, 4U)) {
      out[index] = keys_[min(index, size - 1)];
    }
    u16* run_ends = tiles_.run_ends + u64{tile} * tiles_.bands;
    for (u32 band = threadIdx.x; band < tiles_.bands; band += blockDim.x) {
      run_ends[band] = static_cast<u16>(cursors_[band]);
    }
  }

 private:
  __device__ u32* cursor_of(u32 key) const { return cursors_ + (key >> tiles_.band_shift); }

  Tiles tiles_;
  u32* keys_;
  u32* cursors_;
};

/// The `present` mask of a tile that holds `size` keys.
__device__ inline u32 slots_within(u32 size) {
  const u32 slots = (size + blockDim.x - 1 - threadIdx.x) / blockDim.x;
  return slots >= kTileKeysPerThread ? kMaxU32 : (1U << slots) - 1;
}

}  // namespace warpsieve::gpu
