#pragma once

#include <array>

#include "kernels/block/block.cuh"
#include "kernels/scatter/tiles.hpp"

namespace warpsieve::gpu {

/// A thread's share of a tile. Bit `slot` of `present` says whether that key counts.
struct HeldKeys {
  std::array<u32, kTileKeysPerThread> keys;
  u32 present;

  /// Where the key in a slot lies in its tile. Each thread holds whole quads.
  __device__ static u32 index_of(u32 slot) {
    return (slot / 4 * blockDim.x + threadIdx.x) * 4 + slot % 4;
  }

  /// Reads all slots from a whole tile that is aligned to 16 bytes.
  __device__ void read_quads(const u32* tile) {
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; slot += 4) {
      const uint4 quad = *reinterpret_cast<const uint4*>(tile + index_of(slot));
      keys[slot] = quad.x;
      keys[slot + 1] = quad.y;
      keys[slot + 2] = quad.z;
      keys[slot + 3] = quad.w;
    }
  }

  __device__ void write_quads(u32* tile) const {
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; slot += 4) {
      *reinterpret_cast<uint4*>(tile + index_of(slot)) = {keys[slot], keys[slot + 1],
                                                          keys[slot + 2], keys[slot + 3]};
    }
  }

  /// Keeps the slots that lie among the first `size` keys of the tile.
  __device__ void keep_first(u32 size) {
    const u32 whole_rounds = size / (4 * blockDim.x);
    const u32 rest = size % (4 * blockDim.x);
    const u32 slots = 4 * whole_rounds + min(rest - min(rest, 4 * threadIdx.x), 4U);
    present = slots >= kTileKeysPerThread ? kMaxU32 : (1U << slots) - 1;
  }

  /// Visits the keys that count. Nearly all tiles are full, and those need no branch for each key.
  template <class Visit>
  __device__ void for_each(Visit visit) const {
    if (present == kMaxU32) {
#pragma unroll
      for (const u32 key : keys) visit(key);
      return;
    }
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; ++slot) {
      if ((present >> slot & 1) != 0) visit(keys[slot]);
    }
  }

  /// Drops the keys above `last`, and returns how many there were.
  __device__ u32 drop_above(u32 last) {
    u32 above = 0;
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; ++slot) {
      above |= keys[slot] > last ? 1U << slot : 0;
    }
    above &= present;
    present ^= above;
    return __popc(above);
  }
};

/// A counting sort of one tile by band, in grouping_shared_bytes() of shared memory.
class TileGrouper {
 public:
  __device__ TileGrouper(const Tiles& tiles, u32* shared)
      : tiles_(tiles), keys_(shared), cursors_(shared + tiles.tile_size) {}

  /// Orders the block's keys in shared memory.
  __device__ void group(const HeldKeys& held) const {
    for (u32 band = threadIdx.x; band < tiles_.bands; band += blockDim.x) cursors_[band] = 0;
    __syncthreads();
    held.for_each([&](u32 key) { atomicAdd(cursor_of(key), 1); });
    __syncthreads();
    block_exclusive_scan(cursors_, tiles_.bands);
    held.for_each([&](u32 key) { keys_[atomicAdd(cursor_of(key), 1)] = key; });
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

}  // namespace warpsieve::gpu
