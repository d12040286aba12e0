// Lists the odd multiples of the large primes that have no small factor.
#include "kernels/sieve/list_hits.hpp"

#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/memory.hpp"
#include "kernels/sieve/hit_buckets.cuh"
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
  using Place = CofactorFilter::Place;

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

template <class Wheel, class Offset, bool SharesLists>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    list_multiples(SegmentGrid grid, LargePrimes primes,
                   const __grid_constant__ Bucketing bucketing, HitPlacer place) {
  auto* tables = shared_memory<Tables<Wheel>>();
  block_copy(shared_memory<uint4>(), reinterpret_cast<const uint4*>(&kTables<Wheel>),
             sizeof(Tables<Wheel>) / sizeof(uint4));
  const u64 base = SegmentGrid::base_for(grid.range.start, Wheel::kModulus);
  const MultipleWalk<Offset, StoredPrimes<1>, OddMultiples> walk(
      StoredPrimes<1>(primes), {tables->filter, base}, (grid.range.stop - base + 1) / 2);
  list_walk(walk, bucketing, reinterpret_cast<u32*>(tables + 1), [&](Offset offset) {
    constexpr u32 kTurnLength = Wheel::kModulus / 2;
    constexpr u64 kCarry = u64{1} << 32;
    const auto high = static_cast<u32>(u64{offset} >> 32);
    // kMaxWideWidth leaves room for this.
    const u32 rest = static_cast<u32>(offset) + high * u32{kCarry % kTurnLength};
    const Hit hit = place(rest / kTurnLength + high * u32{kCarry / kTurnLength},
                          tables->classes[rest % kTurnLength]);
    const ListSharing sharing = bucketing.hits.sharing;
    return SharesLists
               ? Hit{sharing.list_of(hit.segment), hit.position + sharing.tag_of(hit.segment)}
               : hit;
  });
}

u32 bucket_bytes(const DeviceLimits& limits) {
  constexpr u32 kTableBytes = sizeof(Tables<Wheel<2310>>);
  return std::max(limits.dynamic_shared_bytes(), kTableBytes) - kTableBytes;
}

template <class Wheel, class Offset>
void launch_listing(const SegmentGrid& grid, const LargePrimes& primes, const Hits& hits,
                    const DeviceLimits& limits, StreamHandle stream) {
  const Bucketing bucketing(hits, bucket_bytes(limits));
  zero_bytes(hits.sizes, hits.lists * sizeof(u32), stream);
  primes.for_each_launch(limits, 1, [&](const LargePrimes& own) {
    launch(hits.sharing.shift != 0 ? list_multiples<Wheel, Offset, true>
                                   : list_multiples<Wheel, Offset, false>,
           {limits.multiprocessors, limits.threads_per_block,
            sizeof(Tables<Wheel>) + bucketing.shared_bytes()},
           stream, grid, own, bucketing, HitPlacer(Wheel::kClasses, grid.length));
  });
}

}  // namespace

u32 most_listed_segments(const DeviceLimits& limits) {
  return BucketShape::most_segments(bucket_bytes(limits));
}

u32 hits_in_round(u32 lists, const DeviceLimits& limits) {
  return BucketShape::within(bucket_bytes(limits), lists).round_hits;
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
