// Each block fills a tile with hits in shared memory, groups it there, and stores it. Ungrouped
// hits never reach global memory.
#include "kernels/sieve/list_hits.hpp"

#include "kernels/runtime/launch.cuh"
#include "kernels/scatter/group_tile.cuh"
#include "kernels/sieve/multiple_walk.cuh"

namespace warpsieve::gpu {
namespace {

// Looked up at random, so each block keeps a copy in shared memory.
template <class Wheel>
struct alignas(16) Tables {
  CofactorFilter filter;
  std::array<u16, Wheel::kModulus / 2> classes = Wheel::classes();
};

template <class Wheel>
__device__ constexpr Tables<Wheel> kTables{};

// How much of the tile the warps have claimed, which may overshoot it. Only the last lane's count
// matters: giving each lane one is cheaper than a branch around the atomic.
using Claims = std::array<u32, kWarpSize>;

// A tile of offsets in shared memory. Wide ones keep their 33rd bits apart, a byte each.
template <class Offset>
struct OffsetTile {
  static constexpr u32 kHighBytes = sizeof(Offset) > sizeof(u32) ? 1 : 0;

  u32* lows;
  u8* highs;

  __device__ void put(u32 index, Offset offset) const {
    lows[index] = static_cast<u32>(offset);
    if constexpr (kHighBytes != 0) highs[index] = static_cast<u8>(offset >> 32);
  }

  // The 33rd bit of a slot of HeldKeys. Those of a quad come in one load.
  __device__ u32 high_of(u32 slot) const {
    if constexpr (kHighBytes == 0) return 0;
    const u32 quad = *reinterpret_cast<const u32*>(highs + HeldKeys::index_of(slot / 4 * 4));
    return quad >> slot % 4 * 8 & 0xff;
  }
};

// Lists windows until the tile is full, and returns whether the warp has more.
template <class Offset>
__device__ bool fill_tile(MultipleWalk<Offset>& walk, const CofactorFilter& filter,
                          OffsetTile<Offset> offsets, u32 tile_size, Claims& claims) {
  for (bool left_over = walk.warp_has_hits(); left_over || walk.next_window(filter);
       left_over = false) {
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

// Turns an offset into its segment and position.
template <class Wheel>
class KeyMaker {
 public:
  __device__ KeyMaker(const SegmentGrid& grid, const Tables<Wheel>& tables)
      : tables_(tables),
        length_(grid.length),
        inverse_rows_((1U << 31) / (grid.length / kRowLength) + 1) {}

  __device__ u32 operator()(u32 low, u32 high) const {
    constexpr u32 kTurnLength = Wheel::kModulus / 2;
    constexpr u64 kCarry = u64{1} << 32;
    const u32 rest = low + high * u32{kCarry % kTurnLength};  // kMaxWideWidth leaves room for this
    const u32 turn = rest / kTurnLength + high * u32{kCarry / kTurnLength};
    // turn / length, exact while (turn / kRowLength)·(rows in a segment) < 2^31.
    const u32 layer = multiply_high(turn / kRowLength * 2, inverse_rows_);
    const u32 segment = layer * Wheel::kClasses + tables_.classes[rest % kTurnLength];
    return segment << kPositionBits | (turn - layer * length_);
  }

 private:
  const Tables<Wheel>& tables_;
  u32 length_;
  u32 inverse_rows_;
};

template <class Wheel, class Offset>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    list_and_group(SegmentGrid grid, LargePrimes primes, Hits hits) {
  __shared__ Claims claims;
  __shared__ u32 tile;
  auto* tables = shared_memory<Tables<Wheel>>();
  block_copy(shared_memory<uint4>(), reinterpret_cast<const uint4*>(&kTables<Wheel>),
             sizeof(Tables<Wheel>) / sizeof(uint4));
  auto* lows = reinterpret_cast<u32*>(tables + 1);
  auto* highs =
      reinterpret_cast<u8*>(lows) + grouping_shared_bytes(hits.tiles.tile_size, hits.tiles.bands);
  const TileGrouper grouper(hits.tiles, lows);
  const OffsetTile<Offset> offsets{grouper.staging(), highs};
  const KeyMaker<Wheel> key_of(grid, *tables);
  MultipleWalk<Offset> walk(primes, SegmentGrid::base_for(grid.range.start, Wheel::kModulus),
                            grid.range.stop);

  for (bool full = true; full;) {
    if (threadIdx.x < kWarpSize) claims[threadIdx.x] = 0;
    __syncthreads();
    const bool has_more = fill_tile(walk, tables->filter, offsets, hits.tiles.tile_size, claims);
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

template <class Wheel, class Offset>
constexpr u32 shared_bytes_for(u32 tile_size, u32 bands) {
  return sizeof(Tables<Wheel>) + grouping_shared_bytes(tile_size, bands) +
         tile_size * OffsetTile<Offset>::kHighBytes;
}

template <class Wheel, class Offset>
void launch_listing(const SegmentGrid& grid, const LargePrimes& primes, const Hits& hits,
                    const DeviceLimits& limits, StreamHandle stream) {
  const Tiles& tiles = hits.tiles;
  launch(list_and_group<Wheel, Offset>,
         {limits.multiprocessors, tiles.tile_size / kTileKeysPerThread,
          shared_bytes_for<Wheel, Offset>(tiles.tile_size, tiles.bands)},
         stream, grid, primes, hits);
}

}  // namespace

u32 hit_tile_size(const DeviceLimits& limits) {
  constexpr u32 kTableBytes = sizeof(Tables<Wheel<2310>>);
  const u32 room = std::max(limits.dynamic_shared_bytes(), kTableBytes) - kTableBytes;
  return largest_tile_size(kMaxListedSegments, room, limits.threads_per_block);
}

bool can_list_wide_grids(const DeviceLimits& limits) {
  return shared_bytes_for<Wheel<2310>, u64>(hit_tile_size(limits), kMaxListedSegments) <=
         limits.dynamic_shared_bytes();
}

void list_hits(const SegmentGrid& grid, const LargePrimes& primes, const Hits& hits,
               const DeviceLimits& limits, StreamHandle stream) {
  if (grid.kernel == Kernel::kMod6Bytes) {
    launch_listing<Wheel<6>, u32>(grid, primes, hits, limits, stream);
  } else if (grid.range.stop - grid.base() < kMaxNarrowWidth) {
    launch_listing<Wheel<2310>, u32>(grid, primes, hits, limits, stream);
  } else {
    launch_listing<Wheel<2310>, u64>(grid, primes, hits, limits, stream);
  }
}

}  // namespace warpsieve::gpu
