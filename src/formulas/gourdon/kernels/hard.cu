#include "formulas/gourdon/kernels/kernels.hpp"
#include "formulas/gourdon/kernels/prime_batch.cuh"
#include "formulas/gourdon/kernels/records.cuh"

namespace warpsieve::gpu {
namespace {

using namespace gourdon;

// Other cards lack the shared memory for more than 16 tasks, so theirs can have more registers.
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
constexpr u32 kResidentTasks = kHardTasksPerMultiprocessor;
#else
[[maybe_unused]] constexpr u32 kResidentTasks = 16;
#endif

// Adds a segment to its task's record, and returns what its leaves take from the earlier segments.
__device__ i128 note_stage(ShortRecord& record, const HardTask& task, u32 survivors, i32 signs) {
  const ShortRecord earlier = record;
  record = {earlier.count + (task.slice == task.slices - 1 ? survivors : 0),
            earlier.weight + signs};
  const i64 taken = i64{signs} * earlier.count;
  return taken;
}

__device__ i128 note_last_stage(ShortRecord* records, const HardTask& task, u32 survivors,
                                i64 signs) {
  const i128 taken = i128{signs} * i64{records[0].count};
  const i64 low = records[0].weight + signs;
  note_stage(records[0], task, survivors, 0);
  records[0].weight = static_cast<i32>(low & 0x7fff'ffff);
  records[1].weight += static_cast<i32>(low >> 31);
  return taken;
}

// The sum over this lane and those below it, which can pass 32 bits.
__device__ i64 warp_inclusive_signed_sum(int value) {
  if (__all_sync(kAllLanes, static_cast<u32>(value) < 1U << 27) != 0)
    return warp_inclusive_sum(value);
  return i64{static_cast<int>(warp_inclusive_sum(value >> 16))} * 0x1'0000 +
         warp_inclusive_sum(value & 0xffff);
}

// What this lane has of a batch.
struct LaneResult {
  i64 leaves = 0;     // a share of their sum
  int signs = 0;      // of its own prime's leaves
  u32 survivors = 0;  // before its own prime was crossed off, if that has a stage
};

// Counts each prime's leaves, and then crosses it off.
template <class Segment>
__device__ LaneResult take_in_turn(const PrimeBatch<Segment>& batch, Segment& segment,
                                   bool has_stages) {
  LaneResult result;
  for (u32 lane = 0, left = batch.with_leaves();; left &= left - 1) {
    const u32 next = left != 0 ? lowest_bit(left) : kWarpSize;
    if (has_stages) {
      for (; lane < next; ++lane) {
        if (lane == lane_index()) result.survivors = segment.survivors();
        batch.cross_off(segment, lane);
      }
    } else {
      batch.cross_off(segment, lane, next);
      lane = next;
    }
    if (left == 0) return result;
    const int signs = batch.count_leaves(next, result.leaves);
    if (lane_index() == next) result.signs = signs;
  }
}

// Returns this lane's share of a segment's leaves.
template <class Segment>
__device__ i128 sum_segment(const HardTables& tables, const HardTask& task,
                            const Interval& interval, ShortRecord* records, u32 last_stage) {
  Segment segment(interval.low, static_cast<u32>(interval.high - interval.low));
  i128 sum = 0;
  u32 last_survivors = 0;
  // Of the primes beyond the last stage: the signs of all their leaves, and what this lane's primes
  // cross off before the segment. A leaf loses what all smaller primes have crossed off.
  i64 signs = 0;
  i64 crossed_off = 0;

  for (u32 first = 0; first < task.primes; first += kWarpSize) {
    const PrimeBatch<Segment> batch(tables, task, interval, first);
    const bool has_stages = first < last_stage;
    if (first == last_stage) last_survivors = segment.survivors();
    const u32 own_crossed_off = has_stages ? 0 : batch.crossed_off_before();

    LaneResult result;
    if (batch.is_sparse(segment)) {
      const u32 removed = batch.cross_off_at_once(segment, has_stages);
      if (has_stages) {
        const u32 through = warp_inclusive_sum(__popc(removed));
        result.survivors =
            segment.survivors() + from_last_lane(through) - through + __popc(removed);
      }
      result.signs = static_cast<int>(batch.count_at_once(removed, result.leaves));
    } else {
      result = take_in_turn(batch, segment, has_stages);
    }
    sum += result.leaves;
    if (has_stages) {
      sum += note_stage(records[first + lane_index()], task, result.survivors, result.signs);
      continue;
    }
    const i64 own_signs = signs + warp_inclusive_signed_sum(result.signs);
    sum += i128{own_signs} * i64{own_crossed_off};
    signs = from_last_lane(own_signs);
    crossed_off += own_crossed_off;
  }
  if (task.primes <= last_stage) last_survivors = segment.survivors();
  if (lane_index() == 0) sum += note_last_stage(records + last_stage, task, last_survivors, signs);
  return sum - i128{signs} * crossed_off;
}

template <class Segment>
__global__ void __launch_bounds__(kWarpSize, kResidentTasks)
    hard_leaves(HardTables tables, const HardTask* tasks, Records records) {
  const HardTask task = tasks[blockIdx.x];
  Segment::write_shifts();
  i128 sum = 0;
  for (Interval interval(tables.parameters.x, task.low, task.low); interval.high < task.high;) {
    interval =
        interval.next(tables.parameters.x, min(task.high, interval.high + tables.segment_width));
    sum += sum_segment<Segment>(tables, task, interval,
                                task_records<ShortRecord>(records, blockIdx.x), records.stages - 1);
  }
  warp_add_leaves(records, sum);
}

__global__ void sum_ordinary(HardTables tables, u64 low, u64 high, Records records) {
  const auto leaf = [&](u64 n) { return tables.coprimes.leaf(tables.parameters.x, n); };
  warp_add_leaves(
      records, gourdon::sum_ordinary_leaves<i128>(tables.parameters, tables.lists, low, high,
                                                  thread_index_in_grid(), threads_in_grid(), leaf));
}

}  // namespace

void sum_hard_leaves(const HardTables& tables, const HardTask* tasks, const Records& records,
                     StreamHandle stream) {
  const auto launch_with = [&]<u32 RowsPerLane>() {
    using Segment = CountedSegment<RowsPerLane>;
    launch(hard_leaves<Segment>, {records.tasks, kWarpSize, Segment::kBytes}, stream, tables, tasks,
           records);
  };
  tables.segment_width <= hard_segment_width(kFewHardRows)
      ? launch_with.operator()<kFewHardRows>()
      : launch_with.operator()<kManyHardRows>();
}

void sum_ordinary_leaves(const HardTables& tables, u64 low, u64 high, const Records& records,
                         const DeviceLimits& limits, StreamHandle stream) {
  Grid grid = grid_for_items(divide_up(high - low, 16U), limits);
  grid.blocks = std::min<u64>(grid.blocks, u64{8} * limits.multiprocessors);
  launch(sum_ordinary, grid, stream, tables, low, high, records);
}

}  // namespace warpsieve::gpu
