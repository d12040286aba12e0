// Each block fills a tile with hits in shared memory, groups it there, and stores it. Ungrouped
// hits never reach global memory.
#include "sieve/list_hits.hpp"

#include "math/cofactor_filter.hpp"
#include "runtime/launch.cuh"
#include "scatter/group_tile.cuh"
#include "sieve/unpack_primes.cuh"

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

// A warp's walk through its primes. Each lane has one prime, and a window of its next 32 odd
// multiples. Odd numbers are counted from the grid's base: number = base + 2·offset + 1.
class MultipleWalk {
 public:
  __device__ MultipleWalk(const LargePrimes& primes, u64 base, u64 stop)
      : primes_(primes),
        base_(base),
        offset_end_((stop - base + 1) / 2),
        next_group_(primes.begin / kWarpSize + warp_index_in_grid()),
        offset_(offset_end_) {}

  // Makes sure that the warp has a window to list. False once it is out of primes.
  __device__ bool has_window(const CofactorFilter& filter) {
    while (__all_sync(kAllLanes, hits_ == 0) != 0) {
      offset_ += u64{32} * prime_;
      half_cofactor_ += 32;
      if (__all_sync(kAllLanes, offset_ >= offset_end_) != 0 && !take_next_primes()) return false;
      hits_ = filter.passing(half_cofactor_) & within_range();
    }
    return true;
  }

  __device__ u32 hit_count() const { return __popc(hits_); }

  __device__ void list(u32* offsets) {
    while (hits_ != 0) {
      const u32 bit = highest_bit(hits_);
      hits_ ^= 1U << bit;
      *offsets++ = static_cast<u32>(offset_) + bit * prime_;
    }
  }

 private:
  __device__ bool take_next_primes() {
    if (next_group_ >= primes_.end / kWarpSize) return false;
    prime_ = unpack_prime(primes_.list, next_group_);
    next_group_ += warps_in_grid();
    const u64 cofactor = (base_ / prime_ + 1) | 1;
    half_cofactor_ = cofactor / 2;
    offset_ = (cofactor * prime_ - base_) / 2;  // right even if the product wraps
    return true;
  }

  __device__ u32 within_range() const {
    if (offset_ >= offset_end_) return 0;
    const auto room = static_cast<u32>(offset_end_ - 1 - offset_);
    return u64{31} * prime_ <= room ? kMaxU32 : (2U << room / prime_) - 1;
  }

  const LargePrimes& primes_;
  u64 base_;
  u64 offset_end_;
  u32 next_group_;
  u32 prime_ = 0;
  u32 hits_ = 0;
  u64 offset_;
  u64 half_cofactor_ = 0;
};

// Shared by the block while it fills a tile.
struct TileFill {
  u32 claimed;  // may overshoot the tile
  u32 size;     // set by the one claim that crosses the tile's end
  u32 index;
};

// Lists windows until the tile is full, and returns whether the warp has more.
__device__ bool fill_tile(MultipleWalk& walk, const CofactorFilter& filter, u32* offsets,
                          u32 tile_size, TileFill& fill) {
  while (walk.has_window(filter)) {
    const u32 through_lane = warp_inclusive_sum(walk.hit_count());
    const u32 total = from_last_lane(through_lane);
    const u32 start = warp_claim(&fill.claimed, total);
    if (start + total > tile_size) {
      if (start <= tile_size && lane_index() == 0) fill.size = start;
      return true;
    }
    walk.list(offsets + start + through_lane - walk.hit_count());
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
__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    list_and_group(SegmentGrid grid, LargePrimes primes, Hits hits) {
  __shared__ TileFill fill;
  auto* tables = shared_memory<Tables<Wheel>>();
  block_copy(shared_memory<uint4>(), reinterpret_cast<const uint4*>(&kTables<Wheel>),
             sizeof(Tables<Wheel>) / sizeof(uint4));
  const TileGrouper grouper(hits.tiles, reinterpret_cast<u32*>(tables + 1));
  const KeyMaker<Wheel> key_of(grid, *tables);
  MultipleWalk walk(primes, round_down(grid.range.start, Wheel::kModulus), grid.range.stop);

  for (bool full = true; full;) {
    if (threadIdx.x == 0) fill.claimed = 0;
    __syncthreads();
    const bool has_more =
        fill_tile(walk, tables->filter, grouper.staging(), hits.tiles.tile_size, fill);
    full = __syncthreads_or(has_more) != 0;
    const u32 size = full ? fill.size : fill.claimed;
    if (size == 0) return;
    if (threadIdx.x == 0) fill.index = atomicAdd(hits.tiles_needed, 1);

    TileKeys keys;
#pragma unroll
    for (u32 slot = 0; slot < kTileKeysPerThread; ++slot) {
      keys[slot] = key_of(index_in_tile(slot) < size ? grouper.staging()[index_in_tile(slot)] : 0);
    }
    grouper.group(keys, slots_within(size));
    if (fill.index < hits.capacity) grouper.store(fill.index);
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
