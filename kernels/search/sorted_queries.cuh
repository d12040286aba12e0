// A search the other way round, for many grouped keys and fewer queries: each key finds its place
// among the sorted queries, and a running sum turns those places into the queries' answers.
#pragma once

#include "kernels/block/counters.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/memory.hpp"
#include "kernels/scan/scan.hpp"
#include "kernels/search/bisect.cuh"
#include "kernels/sort/sort.hpp"

namespace warpsieve::gpu {

struct SortedQueries {
  u64* queries;
  u32 size;
  u32* found;  // at the first of equal queries

  /// Entry i counts the keys that have i queries below them or equal to them.
  constexpr u32* places() const { return found + size; }

  static constexpr u64 tally_bytes(u64 size) { return (2 * size + 2) * sizeof(u32); }
  static constexpr u64 scratch_bytes(u64 size) { return size * sizeof(u64) + tally_bytes(size); }
};

// A warp takes a group. Its keys ascend, so those with the same place are neighbours and add
// together.
static __global__ void __launch_bounds__(kMaxThreadsPerBlock)
    place_keys(DeviceSpan<const u64> keys, SortedQueries sorted) {
  const BlockCounters places(sorted.places(), sorted.size + 1);
  for (u64 first = u64{warp_index_in_grid()} * kWarpSize; first < keys.size;
       first += threads_in_grid()) {
    const auto size = static_cast<u32>(std::min(keys.size - first, u64{kWarpSize}));
    const u64 key = keys.data[first + min(lane_index(), size - 1)];
    const Finding finding = bisect(sorted.queries, sorted.size, key);
    u32 place = finding.keys_below;
    if (finding.found) {
      sorted.found[place] = 1;
      place =
          key == kMaxU64 ? sorted.size : bisect(sorted.queries, sorted.size, key + 1).keys_below;
    }
    const bool starts_run = __shfl_up_sync(kAllLanes, place, 1) != place || lane_index() == 0;
    const u32 later_runs = __ballot_sync(kAllLanes, starts_run) >> lane_index() >> 1;
    if (starts_run)
      atomicAdd(places.data() + place,
                later_runs != 0 ? lowest_bit(later_runs) + 1 : size - lane_index());
  }
  places.finish();
}

template <class Answer>
__global__ void answer_from_places(DeviceSpan<const u64> queries, SortedQueries sorted,
                                   Answer answer) {
  for (u64 i = thread_index_in_grid(); i < queries.size; i += threads_in_grid()) {
    const u32 rank = bisect(sorted.queries, sorted.size, queries.data[i]).keys_below;
    answer(i, {sorted.places()[rank + 1], sorted.found[rank] != 0});
  }
}

template <class Answer>
void search_queries(const Search& job, Answer answer, u64* scratch, const DeviceLimits& limits,
                    StreamHandle stream) {
  const auto size = static_cast<u32>(job.queries.size);
  const SortedQueries sorted{scratch, size, reinterpret_cast<u32*>(scratch + size)};
  queue_copy(sorted.queries, job.queries.data, size * sizeof(u64), stream);
  zero_bytes(sorted.found, SortedQueries::tally_bytes(size), stream);
  sort_columns(Matrix<u64>{sorted.queries, size, 1}, limits, stream);
  launch(place_keys, BlockCounters::grid_for(job.keys.size, size + 1, limits), stream, job.keys,
         sorted);
  scan_counts(sorted.places(), size + 1, limits, stream);
  launch(answer_from_places<Answer>, grid_for_items(size, limits), stream, job.queries, sorted,
         answer);
}

}  // namespace warpsieve::gpu
