// Sorts indices that are spread almost evenly. They are dealt into buckets of a few each by their
// leading bits, and each then counts the smaller ones in its bucket.
#include "kernels/block/block.cuh"
#include "kernels/patterns/pattern_sieve.hpp"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/memory.hpp"
#include "kernels/scan/scan.hpp"

namespace warpsieve::gpu {
namespace {

constexpr u64 kBucketSize = 12;
constexpr u32 kGroupBuckets = 2048;

struct Buckets {
  u64 first;
  u32 shift;
  u32* places;  // within each group of buckets
  u32* group_starts;

  __device__ u32 of(u64 index) const { return static_cast<u32>((index - first) >> shift); }
};

__global__ void count_buckets(DeviceSpan<u64> indices, Buckets buckets) {
  for (u64 i = thread_index_in_grid(); i < indices.size; i += threads_in_grid())
    atomicAdd(buckets.places + buckets.of(indices.data[i]), 1);
}

__global__ void scan_groups(Buckets buckets) {
  const u32 total =
      block_exclusive_scan(buckets.places + u64{blockIdx.x} * kGroupBuckets, kGroupBuckets);
  if (threadIdx.x == 0) buckets.group_starts[blockIdx.x] = total;
}

// This leaves each bucket's place at its end.
__global__ void deal(DeviceSpan<u64> indices, Buckets buckets, u64* dealt) {
  for (u64 i = thread_index_in_grid(); i < indices.size; i += threads_in_grid()) {
    const u64 index = indices.data[i];
    const u32 bucket = buckets.of(index);
    dealt[buckets.group_starts[bucket / kGroupBuckets] + atomicAdd(buckets.places + bucket, 1)] =
        index;
  }
}

__global__ void rank(DeviceSpan<u64> indices, Buckets buckets, const u64* dealt, u64 first,
                     u64 step) {
  for (u64 i = thread_index_in_grid(); i < indices.size; i += threads_in_grid()) {
    const u64 index = dealt[i];
    const u32 bucket = buckets.of(index);
    const u32 group = buckets.group_starts[bucket / kGroupBuckets];
    u32 place = group + (bucket % kGroupBuckets == 0 ? 0 : buckets.places[bucket - 1]);
    for (u32 other = place, end = group + buckets.places[bucket]; other < end; ++other)
      place += dealt[other] < index ? 1 : 0;
    indices.data[place] = first + step * index;
  }
}

u64 most_groups(u64 size) { return size / kBucketSize / kGroupBuckets + 1; }

}  // namespace

u64 sort_scratch_words(u64 size) { return size + most_groups(size) * (kGroupBuckets / 2 + 1); }

void sort_spread(DeviceSpan<u64> indices, Range range, u64 first, u64 step, u64* scratch,
                 const DeviceLimits& limits, StreamHandle stream) {
  const u64 span = range.stop - range.start;
  const auto shift =
      static_cast<u32>(std::bit_width(span / (most_groups(indices.size) * kGroupBuckets)));
  const auto groups = static_cast<u32>((span >> shift) / kGroupBuckets + 1);
  auto* const places = reinterpret_cast<u32*>(scratch + indices.size);
  const Buckets buckets{range.start, shift, places, places + u64{groups} * kGroupBuckets};
  const Grid grid = grid_for_items(indices.size, limits);
  zero_bytes(places, u64{groups} * kGroupBuckets * sizeof(u32), stream);
  launch(count_buckets, grid, stream, indices, buckets);
  launch(scan_groups, {groups, grid.threads}, stream, buckets);
  scan_counts(buckets.group_starts, groups, limits, stream);
  launch(deal, grid, stream, indices, buckets, scratch);
  launch(rank, grid, stream, indices, buckets, scratch, first, step);
}

}  // namespace warpsieve::gpu
