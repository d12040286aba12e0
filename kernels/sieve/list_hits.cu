// Lists the odd multiples of the large primes that have no small factor.
#include "kernels/sieve/list_hits.hpp"

#include "kernels/runtime/launch.cuh"
#include "kernels/sieve/hit_tiles.cuh"
#include "math/cofactor_filter.hpp"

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

// They are counted from an even base: number = base + 2·offset + 1.
struct OddMultiples {
  using Prime = u32;
  using Place = CofactorFilter::Place;
  static constexpr u32 kProgressions = 1;

  const CofactorFilter& filter;
  u64 base;

  __device__ std::pair<u32, Place> first(u32 prime, Divisor divisor, u32 /*progression*/) const {
    const auto [quotient, remainder] = divisor.divide(base);
    // The base is even, so the quotient and the remainder are both odd or both even.
    return {quotient % 2 == 0 ? (prime - remainder) / 2 : prime - (remainder + 1) / 2,
            Place((quotient + 1) | 1)};
  }

  __device__ u32 passing(Place place) const { return filter.passing(place); }
};

template <class Wheel, class Offset>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    list_and_group(SegmentGrid grid, LargePrimes primes, Hits hits) {
  auto* tables = shared_memory<Tables<Wheel>>();
  block_copy(shared_memory<uint4>(), reinterpret_cast<const uint4*>(&kTables<Wheel>),
             sizeof(Tables<Wheel>) / sizeof(uint4));
  const u64 base = SegmentGrid::base_for(grid.range.start, Wheel::kModulus);
  const MultipleWalk<Offset, OddMultiples> walk(primes, {tables->filter, base},
                                                (grid.range.stop - base + 1) / 2);
  const KeyMaker key_at(Wheel::kClasses, grid.length);
  store_hit_tiles(walk, hits, reinterpret_cast<u32*>(tables + 1), [&](u32 low, u32 high) {
    constexpr u32 kTurnLength = Wheel::kModulus / 2;
    constexpr u64 kCarry = u64{1} << 32;
    const u32 rest = low + high * u32{kCarry % kTurnLength};  // kMaxWideWidth leaves room for this
    return key_at(rest / kTurnLength + high * u32{kCarry / kTurnLength},
                  tables->classes[rest % kTurnLength]);
  });
}

template <class Wheel, class Offset>
constexpr u32 shared_bytes_for(u32 tile_size, u32 bands) {
  return sizeof(Tables<Wheel>) + OffsetTile<Offset>::shared_bytes(tile_size, bands);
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
