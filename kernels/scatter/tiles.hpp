#pragma once

#include "math/integers.hpp"

namespace warpsieve::gpu {

/// A block holds a tile in registers while it groups it. 32 keys leave half of them for the rest.
inline constexpr u32 kTileKeysPerThread = 32;

/// Marks that fall past the end of a band or segment go to these bytes after it, a word for each
/// lane. That is cheaper than a branch.
inline constexpr u32 kSpareBytes = 128;

/// 32-bit keys in tiles of equal capacity, each tile ordered by band: `key >> band_shift`.
/// A band's keys in one tile are its run.
struct Tiles {
  u32* keys = nullptr;      // [tile][tile_size], aligned to 16 bytes
  u16* run_ends = nullptr;  // [tile][bands]
  u32 tile_size = 0;
  u32 bands = 0;
  u32 band_shift = 0;
};

/// The device memory for one tile, its run ends included.
constexpr u64 tile_bytes(u32 tile_size, u32 bands) {
  return u64{tile_size} * sizeof(u32) + u64{bands} * sizeof(u16);
}

/// The shared memory that a block needs to group a tile. At least kSpareBytes follow the keys.
constexpr u32 grouping_shared_bytes(u32 tile_size, u32 bands) {
  return (tile_size + round_up(bands, 32U)) * u32{sizeof(u32)};
}

/// The largest tile, at most one for `max_threads`, that can be grouped in `shared_bytes`.
constexpr u32 largest_tile_size(u32 bands, u32 shared_bytes, u32 max_threads) {
  constexpr u32 kKeysPerWarp = 32 * kTileKeysPerThread;
  u32 size = max_threads * kTileKeysPerThread;
  while (size > kKeysPerWarp && grouping_shared_bytes(size, bands) > shared_bytes) {
    size -= kKeysPerWarp;
  }
  return size;
}

}  // namespace warpsieve::gpu
