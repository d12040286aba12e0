// Each block fills a tile with hits in shared memory, groups it there, and stores it. Ungrouped
// hits never reach global memory.
#pragma once

#include "kernels/scatter/group_tile.cuh"
#include "kernels/sieve/multiple_walk.cuh"

namespace warpsieve::gpu {

/// How much of the tile the warps have claimed, which may overshoot it. Only the last lane's count
/// matters: giving each lane one is cheaper than a branch around the atomic.
using Claims = std::array<u32, kWarpSize>;

/// A tile of offsets in shared memory. Wide ones keep their 33rd bits apart, a byte each.
template <class Offset>
struct OffsetTile {
  static constexpr u32 kHighBytes = sizeof(Offset) > sizeof(u32) ? 1 : 0;

  /// With the room for grouping it.
  static constexpr u32 shared_bytes(u32 tile_size, u32 bands) {
    return grouping_shared_bytes(tile_size, bands) + tile_size * kHighBytes;
  }

  u32* lows;
  u8* highs;

  __device__ void put(u32 index, Offset offset) const {
    lows[index] = static_cast<u32>(offset);
    if constexpr (kHighBytes != 0) highs[index] = static_cast<u8>(offset >> 32);
  }

  /// The 33rd bit of a slot of HeldKeys. Those of a quad come in one load.
  __device__ u32 high_of(u32 slot) const {
    if constexpr (kHighBytes == 0) return 0;
    const u32 quad = *reinterpret_cast<const u32*>(highs + HeldKeys::index_of(slot / 4 * 4));
    return quad >> slot % 4 * 8 & 0xff;
  }
};

/// Makes a hit's key from its class, and the turns of the wheel that come before it in the grid.
class KeyMaker {
 public:
  __device__ KeyMaker(u32 classes, u32 length)
      : classes_(classes), length_(length), inverse_rows_((1U << 31) / (length / kRowLength) + 1) {}

  __device__ u32 operator()(u32 turn, u32 hit_class) const {
    // turn / length, exact while (turn / kRowLength)·(rows in a segment) < 2^31.
    const u32 layer = multiply_high(turn / kRowLength * 2, inverse_rows_);
    return (layer * classes_ + hit_class) << kPositionBits | (turn - layer * length_);
  }

 private:
  u32 classes_;
  u32 length_;
  u32 inverse_rows_;
};

/// Lists windows until the tile is full, and returns whether the warp has more.
template <class Offset, class Multiples>
__device__ bool fill_tile(MultipleWalk<Offset, Multiples>& walk, OffsetTile<Offset> offsets,
                          u32 tile_size, Claims& claims) {
  for (bool left_over = walk.warp_has_hits(); left_over || walk.next_window(); left_over = false) {
    const u32 through_lane = warp_inclusive_sum(walk.hit_count());
    const u32 start = from_last_lane(atomicAdd(&claims[lane_index()], through_lane));
    const u32 own_start = start + through_lane - walk.hit_count();
    if (__any_sync(kAllLanes, start + through_lane > tile_size) != 0) {
      for (u32 index = own_start; index < tile_size && walk.has_hits(); ++index) {
        offsets.put(index, walk.take_hit());
      }
      return true;
    }
    for (u32 index = own_start; walk.has_hits(); ++index) offsets.put(index, walk.take_hit());
  }
  return false;
}

/// Stores all of a walk's hits as tiles, and works in the shared memory at `room`. `key_of` takes
/// an offset's low and high word. The block synchronises before the walk's first step.
template <class Offset, class Multiples, class KeyOf>
__device__ void store_hit_tiles(MultipleWalk<Offset, Multiples> walk, const Hits& hits, u32* room,
                                KeyOf key_of) {
  __shared__ Claims claims;
  __shared__ u32 tile;
  const TileGrouper grouper(hits.tiles, room);
  const OffsetTile<Offset> offsets{
      grouper.staging(),
      reinterpret_cast<u8*>(room) + grouping_shared_bytes(hits.tiles.tile_size, hits.tiles.bands)};

  for (bool full = true; full;) {
    if (threadIdx.x < kWarpSize) claims[threadIdx.x] = 0;
    __syncthreads();
    const bool has_more = fill_tile(walk, offsets, hits.tiles.tile_size, claims);
    full = __syncthreads_or(has_more) != 0;
    const u32 size = min(claims.back(), hits.tiles.tile_size);
    if (size == 0) return;
    if (threadIdx.x == 0) tile = atomicAdd(hits.tiles_needed, 1);

    HeldKeys held;
    held.read_quads(grouper.staging());
    held.keep_first(size);
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; ++slot) {
      held.keys[slot] = key_of(held.keys[slot], offsets.high_of(slot));
    }
    grouper.group(held);
    if (tile < hits.capacity) grouper.store(tile);
  }
}

}  // namespace warpsieve::gpu
