#include "kernels/gourdon/hard.hpp"

#include <array>

#include "kernels/gourdon/counted_segment.cuh"
#include "kernels/gourdon/records.cuh"
#include "kernels/gourdon/runs.cuh"

namespace warpsieve::gpu {
namespace {

using namespace gourdon;

// 32 primes in one segment. Each lane prepares one of them, and the warp then takes them in turn.
class Batch {
 public:
  __device__ Batch(const HardTables& tables, const HardTask& task, const Interval& interval,
                   u32 first)
      : tables_(tables), low_(interval.low), first_(first) {
    const u32 index = first + lane_index();
    const HardPrime& prime = tables.primes[index];
    const Division start = divide_by(low_, prime.value, prime.reciprocal);
    cofactor_ = start.quotient;
    multiples_ = {prime.value, static_cast<u32>(start.quotient % kByteWidth), start.remainder};
    bits_before_ = multiples_.bits_before();
    if (task.slices == 1 || index % task.slices == task.slice)
      runs_ = hard_runs(prime, interval, tables.parameters.z, tables.lists);
    with_leaves_ = __ballot_sync(kAllLanes, runs_.size() != 0);
  }

  /// A bit for each lane whose prime may have leaves.
  __device__ u32 with_leaves() const { return with_leaves_; }

  /// What this lane's prime crosses off before the segment. It must lie above the cube root.
  __device__ u32 crossed_off_before() const {
    return gourdon::crossed_off_before(cofactor_, kTinyPrimes + first_ + lane_index(),
                                       tables_.lists.primes);
  }

  __device__ void cross_off(CountedSegment& segment, u32 lane) const {
    segment.cross_off(from_lane(multiples_.prime, lane), from_lane(bits_before_, lane));
  }

  /// Crosses off the primes of the lanes from `begin` up to `end`, in any order.
  __device__ void cross_off(CountedSegment& segment, u32 begin, u32 end) const {
    // A prime costs the warp about two of the marks that a lane makes by itself.
    const u32 prime = from_lane(multiples_.prime, 0);
    if ((2 * (end - begin)) * prime > CountedSegment::kRows * 128 + prime)
      return segment.cross_off_each(multiples_, begin <= lane_index() && lane_index() < end);
    for (u32 lane = begin; lane < end; ++lane) cross_off(segment, lane);
  }

  /// Adds this lane's share of the leaves of one lane's prime to `sum`, and returns their signs.
  __device__ i64 count_leaves(u32 lane, i64& sum) const {
    const HardPrime& prime = tables_.primes[first_ + lane];
    const u64 n = prime.n;
    const u64 least = from_lane(runs_.least, lane);
    const Run primes{from_lane(runs_.primes.begin, lane), from_lane(runs_.primes.end, lane)};
    const Run composites{from_lane(runs_.composites.begin, lane),
                         from_lane(runs_.composites.end, lane)};
    CountedSegment::sum_rows();

    int signs = 0;
    sum += with_divider(tables_.parameters.z > tables_.most_narrow_divisor, n, low_, least,
                        [&](const auto& divider) {
                          return sum_primes(primes, divider) +
                                 sum_composites(composites, prime, kTinyPrimes + first_ + lane,
                                                divider, signs);
                        });
    __syncwarp();
    return i64{primes.size()} +
           (composites.size() != 0 ? static_cast<int>(warp_sum(static_cast<u32>(signs))) : 0);
  }

 private:
  struct Composite {
    u32 number;
    u32 tag;
  };

  template <class Divider>
  __device__ i64 sum_primes(Run run, const Divider& divider) const {
    if (run.size() == 0) return 0;
    const u32* const numbers = tables_.lists.primes.numbers;
    return sum_run(
        run.begin, run.end, [&](u64 i) { return numbers[i]; },
        [&](u32 m) { return CountedSegment::count(divider(m)); });
  }

  template <class Divider>
  __device__ i64 sum_composites(Run run, const HardPrime& prime, u32 index, const Divider& divider,
                                int& signs) const {
    if (run.size() == 0) return 0;
    const CompositeList list = tables_.lists.composites[prime.list];
    return sum_run(
        run.begin, run.end,
        [&](u64 i) {
          return Composite{list.numbers[i], list.tags[i]};
        },
        [&](Composite m) {
          const int sign = leaf_sign(m.tag, index);
          signs += sign;
          return sign * CountedSegment::count(divider(m.number));
        });
  }

  const HardTables& tables_;
  u64 low_;
  u32 first_;
  u64 cofactor_ = 0;
  Multiples multiples_{};
  u32 bits_before_ = 0;
  HardRuns runs_{};
  u32 with_leaves_ = 0;
};

// Adds a segment to its task's record, and returns what its leaves take from the earlier segments.
__device__ i128 note_stage(StageRecord& record, const HardTask& task, u32 survivors, i64 signs) {
  const StageRecord earlier = record;
  record = {earlier.count + (task.slice == task.slices - 1 ? survivors : 0),
            earlier.weight + signs};
  return i128{signs} * static_cast<i64>(earlier.count);
}

// Returns this lane's share of a segment's leaves.
__device__ i128 sum_segment(const HardTables& tables, const HardTask& task,
                            const Interval& interval, StageRecord* records, u32 last_stage) {
  CountedSegment segment(interval.low, static_cast<u32>(interval.high - interval.low));
  i128 sum = 0;
  u32 last_survivors = 0;
  // Of the primes beyond the last stage: the signs of all their leaves, and what this lane's primes
  // cross off before the segment. A leaf loses what all smaller primes have crossed off.
  i64 signs = 0;
  i64 crossed_off = 0;

  for (u32 first = 0; first < task.primes; first += kWarpSize) {
    const Batch batch(tables, task, interval, first);
    const bool has_stages = first < last_stage;
    if (first == last_stage) last_survivors = segment.survivors();
    const u32 own_crossed_off = has_stages ? 0 : batch.crossed_off_before();
    i64 leaves = 0;
    i64 own_signs = has_stages ? 0 : signs;
    u32 own_survivors = 0;

    for (u32 lane = 0, left = batch.with_leaves();; left &= left - 1) {
      const u32 next = left != 0 ? lowest_bit(left) : kWarpSize;
      if (has_stages) {
        for (; lane < next; ++lane) {
          if (lane == lane_index()) own_survivors = segment.survivors();
          batch.cross_off(segment, lane);
        }
      } else {
        batch.cross_off(segment, lane, next);
        lane = next;
      }
      if (left == 0) break;
      const i64 more = batch.count_leaves(next, leaves);
      if (has_stages ? lane_index() == next : lane_index() >= next) own_signs += more;
      if (!has_stages) signs += more;
    }

    sum += leaves;
    if (has_stages) {
      sum += note_stage(records[first + lane_index()], task, own_survivors, own_signs);
    } else {
      sum += i128{own_signs} * i64{own_crossed_off};
      crossed_off += own_crossed_off;
    }
  }
  if (task.primes <= last_stage) last_survivors = segment.survivors();
  if (lane_index() == 0) sum += note_stage(records[last_stage], task, last_survivors, signs);
  return sum - i128{signs} * crossed_off;
}

#ifndef HARD_WARPS
#define HARD_WARPS 24
#endif
__global__ void __launch_bounds__(kWarpSize, HARD_WARPS)
    sum_leaves(HardTables tables, const HardTask* tasks, Records records) {
  const HardTask task = tasks[blockIdx.x];
  i128 sum = 0;
  for (Interval interval(tables.parameters.x, task.low, task.low); interval.high < task.high;) {
    interval =
        interval.next(tables.parameters.x, min(task.high, interval.high + tables.segment_width));
    sum +=
        sum_segment(tables, task, interval, task_records(records, blockIdx.x), records.stages - 1);
  }
  warp_add_leaves(records, sum);
}

__global__ void sum_ordinary(HardTables tables, u64 low, u64 high, Records records) {
  warp_add_leaves(
      records, gourdon::sum_ordinary_leaves(tables.parameters, tables.lists, tables.coprimes, low,
                                            high, thread_index_in_grid(), threads_in_grid()));
}

}  // namespace

void sum_hard_leaves(const HardTables& tables, const HardTask* tasks, const Records& records,
                     StreamHandle stream) {
  launch(sum_leaves, {records.tasks, kWarpSize, CountedSegment::kBytes}, stream, tables, tasks,
         records);
}

void sum_ordinary_leaves(const HardTables& tables, u64 low, u64 high, const Records& records,
                         const DeviceLimits& limits, StreamHandle stream) {
  constexpr u64 kLaunchWidth = 1U << 30;
  for (high = std::min(high, tables.parameters.z); low < high; low += kLaunchWidth) {
    const u64 width = std::min(high - low, kLaunchWidth);
    Grid grid = grid_for_items(divide_up(width, 16U), limits);
    grid.blocks = std::min<u64>(grid.blocks, u64{8} * limits.multiprocessors);
    launch(sum_ordinary, grid, stream, tables, low, low + width, records);
  }
}

}  // namespace warpsieve::gpu
