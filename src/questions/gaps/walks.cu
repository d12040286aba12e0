// Each thread walks through one interval after another, so a warp's lanes always test together.
#include "kernels/block/warp.cuh"
#include "kernels/patterns/rings.cuh"
#include "kernels/runtime/launch.cuh"
#include "questions/gaps/gap_search.hpp"

namespace warpsieve::gpu {
namespace {

__device__ constexpr CofactorFilter kFilter;

// Returns false if there is no room.
__device__ bool append(const IndexList& list, u64 offset) {
  const u64 place = atomicAdd(reinterpret_cast<unsigned long long*>(list.size), 1);
  if (place < list.capacity) list.indices[place] = offset;
  return place < list.capacity;
}

__global__ void write_tiles(Range starts, u64 width, u32 least, IntervalList list) {
  const u64 tiles = (starts.stop - starts.start) / width + 1;
  if (thread_index_in_grid() == 0) *list.size = tiles;
  for (u64 tile = thread_index_in_grid(); tile < std::min(tiles, list.capacity);
       tile += threads_in_grid()) {
    const Range own = Range{starts.start + tile * width, starts.stop}.first(width);
    list.intervals[tile] = gaps::Interval::for_starts(own.start, own.stop, least);
  }
}

template <class Ring>
__global__ void walk(const __grid_constant__ GapWalks walks) {
  const gaps::WalkFrame& frame = walks.frame;
  const u64 size = std::min(*walks.intervals.size, walks.intervals.capacity);
  const auto suspect = [&](u64 offset) { append(walks.suspects, offset); };
  gaps::GapWalk own;
  for (bool has_work = true; __any_sync(kAllLanes, has_work) != 0;) {
    u64 offset = 0;
    while (has_work && (offset = own.next(frame, kFilter, suspect)) == 0) {
      const u64 ticket = atomicAdd(reinterpret_cast<unsigned long long*>(walks.tickets), 1);
      has_work = ticket < size;
      if (has_work) own = {frame, walks.intervals.intervals[ticket]};
    }
    __syncwarp();
    if (!has_work ||
        !pass_strong_test<Ring>(static_cast<typename Ring::Word>(frame.base + offset))[0])
      continue;
    if (!append(walks.landings, offset)) suspect(offset);
    own.jump_to(frame, offset);
  }
}

template <class Ring>
__global__ void test_landings(u128 base, IndexList landings, IndexList suspects) {
  const u64 size = std::min(*landings.size, landings.capacity);
  for (u64 i = thread_index_in_grid(); i < size; i += threads_in_grid()) {
    const u64 offset = landings.indices[i];
    if (!passes_lucas_test<Ring>(static_cast<typename Ring::Word>(base + offset)))
      append(suspects, offset);
  }
}

}  // namespace

void tile_intervals(Range starts, u64 width, u32 least, IntervalList list,
                    const DeviceLimits& limits, StreamHandle stream) {
  launch(write_tiles, grid_for_items((starts.stop - starts.start) / width + 1, limits), stream,
         starts, width, least, list);
}

void walk_intervals(const GapWalks& walks, u128 greatest, const DeviceLimits& limits,
                    StreamHandle stream) {
  const u64 threads = u64{limits.multiprocessors} * limits.threads_per_block;
  with_ring(greatest, [&]<class Ring>() {
    launch(walk<Ring>, grid_for_items(threads, limits), stream, walks);
    launch(test_landings<Ring>, grid_for_items(2 * threads, limits), stream, walks.frame.base,
           walks.landings, walks.suspects);
  });
}

}  // namespace warpsieve::gpu
