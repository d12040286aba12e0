// Each block fills a tile with hits in shared memory, groups it there, and stores it. Ungrouped
// hits never reach global memory.
#include "sieve/list_hits.hpp"

#include "runtime/launch.cuh"
#include "scatter/group_tile.cuh"
#include "sieve/multiple_walk.cuh"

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

// Lists windows until the tile is full, and returns whether the warp has more.
__device__ bool fill_tile(MultipleWalk& walk, const CofactorFilter& filter, u32* offsets,
                          u32 tile_size, Claims& claims) {
  for (bool left_over = walk.warp_has_hits(); left_over || walk.next_window(filter);
       left_over = false) {
    const u32 through_lane = warp_inclusive_sum(walk.hit_count());
    const u32 start = from_last_lane(atomicAdd(&claims[lane_index()], through_lane));
    const u32 own_start = start + through_lane - walk.hit_count();
    if (__any_sync(kAllLanes, start + through_lane > tile_size) != 0) {
      for (u32 index = own_start; index < tile_size && walk.has_hits(); ++index) {
        offsets[index] = walk.take_hit();
      }
      return true;
    }
    for (u32* offset = offsets + own_start; walk.has_hits(); ++offset) *offset = walk.take_hit();
  }
  return false;
}

// Turns an offset into its block and position.
template <class Wheel>
class KeyMaker {
 public:
  __device__ KeyMaker(const SegmentGrid& grid, const Tables<Wheel>& tables)
      : tables_(tables),
        length_(grid.length),
        inverse_rows_((1U << 31) / (grid.length / kRowLength) + 1) {}

  __device__ u32 operator()(u32 offset) const {
    const u32 turn = offset / (Wheel::kModulus / 2);
    // turn / length, exact while (turn / kRowLength)·(rows in a segment) < 2^31.
    const u32 layer = multiply_high(turn / kRowLength * 2, inverse_rows_);
    const u32 block = layer * Wheel::kClasses + tables_.classes[offset % (Wheel::kModulus / 2)];
    return block << kPositionBits | (turn - layer * length_);
  }

 private:
  const Tables<Wheel>& tables_;
  u32 length_;
  u32 inverse_rows_;
};

template <class Wheel>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    list_and_group(SegmentGrid grid, LargePrimes primes, Hits hits) {
  __shared__ Claims claims;
  __shared__ u32 tile;
  auto* tables = shared_memory<Tables<Wheel>>();
  block_copy(shared_memory<uint4>(), reinterpret_cast<const uint4*>(&kTables<Wheel>),
             sizeof(Tables<Wheel>) / sizeof(uint4));
  const TileGrouper grouper(hits.tiles, reinterpret_cast<u32*>(tables + 1));
  const KeyMaker<Wheel> key_of(grid, *tables);
  MultipleWalk walk(primes, SegmentGrid::base_for(grid.range.start, Wheel::kModulus),
                    grid.range.stop);

  for (bool full = true; full;) {
    if (threadIdx.x < kWarpSize) claims[threadIdx.x] = 0;
    __syncthreads();
    const bool has_more =
        fill_tile(walk, tables->filter, grouper.staging(), hits.tiles.tile_size, claims);
    full = __syncthreads_or(has_more) != 0;
    const u32 size = min(claims.back(), hits.tiles.tile_size);
    if (size == 0) return;
    if (threadIdx.x == 0) tile = atomicAdd(hits.tiles_needed, 1);

    HeldKeys held;
    held.read_quads(grouper.staging());
    held.keep_first(size);
#pragma unroll
    for (u32& key : held.keys) key = key_of(key);
    grouper.group(held);
    if (tile < hits.capacity) grouper.store(tile);
  }
}

template <class Wheel>
void launch_listing(const SegmentGrid& grid, const LargePrimes& primes, const Hits& hits,
                    const DeviceLimits& limits, StreamHandle stream) {
  const Tiles& tiles = hits.tiles;
  launch(list_and_group<Wheel>,
         {limits.multiprocessors, tiles.tile_size / kTileKeysPerThread,
          sizeof(Tables<Wheel>) + grouping_shared_bytes(tiles.tile_size, tiles.bands)},
         stream, grid, primes, hits);
}

}  // namespace

u32 hit_tile_size(const DeviceLimits& limits) {
  constexpr u32 kTableBytes = sizeof(Tables<Wheel<2310>>);
  const u32 room = std::max(limits.dynamic_shared_bytes(), kTableBytes) - kTableBytes;
  return largest_tile_size(kMaxListedBlocks, room, limits.threads_per_block);
}

void list_hits(const SegmentGrid& grid, const LargePrimes& primes, const Hits& hits,
               const DeviceLimits& limits, StreamHandle stream) {
  if (grid.kernel == Kernel::kMod6Bytes) {
    launch_listing<Wheel<6>>(grid, primes, hits, limits, stream);
  } else {
    launch_listing<Wheel<2310>>(grid, primes, hits, limits, stream);
  }
}

}  // namespace warpsieve::gpu
