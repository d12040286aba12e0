// The weighted kernels that need no segment.
#include "formulas/gourdon/math/weighted_terms.hpp"

#include "formulas/gourdon/kernels/class_lanes.cuh"

namespace warpsieve::gpu {
namespace {

using namespace gourdon;

constexpr u32 kTermThreads = 256;

// The running weights are made in three steps, for pieces of the list of primes.
enum class RunningStep { kSumPieces, kCarry, kFillPieces };

template <class W>
__global__ void make_running(const __grid_constant__ Weighted weighted, PrimeList primes, u32 piece,
                             RunningStep step) {
  const RunningWeights<W> running{weighted.tables.classes, primes};
  const u32 size = primes.rank(primes.slab.last);
  const u32 classes = running.classes.size;
  const u64 pieces = step == RunningStep::kCarry ? 1 : divide_up(size, piece);
  for (u64 item = thread_index_in_grid(); item < pieces * classes; item += threads_in_grid()) {
    const auto own = static_cast<u32>(item % classes);
    const auto begin = static_cast<u32>(item / classes * piece);
    const u32 end = min(begin + piece, size);
    typename W::Running sum = 0;
    if (step == RunningStep::kSumPieces) {
#pragma unroll 8
      for (u32 i = begin; i < end; ++i) sum += running.weight_of(primes.numbers[i], own);
      running.at(end, own) = sum;
    } else if (step == RunningStep::kCarry) {
      running.at(0, own) = 0;
      for (u32 i = 0; i < size; i += piece) {
        typename W::Running& row = running.at(min(i + piece, size), own);
        row = sum += row;
      }
    } else {
      sum = running.at(begin, own);
#pragma unroll 8
      for (u32 i = begin; i + 1 < end; ++i)
        running.at(i + 1, own) = sum += running.weight_of(primes.numbers[i], own);
    }
  }
}

// Adds `term(target, first, stride)`, which takes every stride-th item, to the launch's sums.
template <class W, class Term>
__device__ void add_over_slots(const Classes& classes, const Records& records, Term term) {
  const ClassLanes<W> lanes(classes);
  lanes.add_leaves(records, [&](u32 target, u32 /*i*/) {
    return term(target, u64{warp_index_in_grid()} * lanes.slots() + lanes.slot(),
                u64{warps_in_grid()} * lanes.slots());
  });
}

template <class W>
__global__ void __launch_bounds__(kTermThreads)
    weighted_constants(const __grid_constant__ Weighted weighted,
                       const __grid_constant__ EasyTables tables, u64 low, u64 high,
                       Records records) {
  const Classes& classes = weighted.tables.classes;
  const PrimeList& primes = tables.tile.primes;
  const u32 cube_root_primes = primes.rank_of_any(tables.cube_root);
  const u32 end = primes.rank_of_any(high);
  add_over_slots<W>(classes, records, [&](u32 target, u64 first, u64 stride) {
    typename W::Total sum{};
    for (u64 i = primes.first_above(low) + first; i < end; i += stride)
      sum += weighted_constant<W>(i, tables.parameters, tables.tile, cube_root_primes, classes,
                                  target);
    return sum;
  });
}

template <class W>
__global__ void __launch_bounds__(kTermThreads)
    weighted_ordinary(const __grid_constant__ Weighted weighted, HardTables tables, u64 low,
                      u64 high, Records records) {
  add_over_slots<W>(weighted.tables.classes, records, [&](u32 target, u64 first, u64 stride) {
    return gourdon::sum_ordinary_leaves<typename W::Total>(
        tables.parameters, tables.lists, low, high, first, stride, [&](u64 n) {
          return weighted_ordinary_leaf<W>(weighted.tables, tables.parameters.x, n, target);
        });
  });
}

// Replaces each task's counts by those of the tasks before it, and fills in the launch's records. A
// block takes `width` columns, and each of its threads a run of tasks in one of them.
template <class W>
__global__ void __launch_bounds__(kTermThreads) scan_records(Records records, u32 width) {
  auto* const runs = shared_memory<ClassRecord<W>>();
  const u32 columns = records.stages * (records.stage_bytes / sizeof(ClassRecord<W>));
  const u32 column = blockIdx.x * width + threadIdx.x % width;
  const u32 share = divide_up(records.tasks, blockDim.x / width);
  const u32 begin = threadIdx.x / width * share;
  const u32 end = column < columns ? min(records.tasks, begin + share) : 0;

  ClassRecord<W> own{};
#pragma unroll 4
  for (u32 task = begin; task < end; ++task) {
    const ClassRecord<W> record = class_records<W>(records, task + 1)[column];
    own = {own.count + record.count, own.weight + record.weight};
  }
  runs[threadIdx.x] = own;
  __syncthreads();

  ClassRecord<W> sum{};
  for (u32 other = threadIdx.x % width; other < threadIdx.x; other += width)
    sum = {sum.count + runs[other].count, sum.weight + runs[other].weight};
  if (threadIdx.x + width >= blockDim.x && column < columns)
    class_records<W>(records, 0)[column] = {sum.count + own.count, sum.weight + own.weight};
#pragma unroll 4
  for (u32 task = begin; task < end; ++task)
    sum.count += std::exchange(class_records<W>(records, task + 1)[column].count, sum.count);
}

template <class W>
__global__ void __launch_bounds__(kTermThreads)
    multiply_records(const __grid_constant__ Weighted weighted, Records records) {
  const Classes& classes = weighted.tables.classes;
  add_over_slots<W>(classes, records, [&](u32 target, u64 first, u64 stride) {
    typename W::Total sum{};
    for (u64 i = first; i < u64{records.tasks} * records.stages; i += stride) {
      const ClassRecord<W>* const stage = class_records<W>(records, 1) + i * classes.size;
      sum += classes.convolve<W>(
          target, [&](u32 own) { return stage[own].weight; },
          [&](u32 own) { return stage[own].count; });
    }
    return sum;
  });
}

// Each warp ends with atomic sums, so there are no more than fill the device.
Grid grid_for_terms(const Weighted& weighted, u64 items, const DeviceLimits& limits) {
  Grid grid = grid_for_items(items * weighted.tables.classes.size, limits);
  grid.blocks = std::min<u64>(grid.blocks, u64{4} * limits.multiprocessors);
  return grid;
}

}  // namespace

void make_running_weights(const Weighted& weighted, const PrimeList& primes, u64 most_primes,
                          const DeviceLimits& limits, StreamHandle stream) {
  const u32 piece = 2 * square_root(most_primes) + 1;
  with_weighting(weighted.weight, [&]<class W>() {
    for (const RunningStep step :
         {RunningStep::kSumPieces, RunningStep::kCarry, RunningStep::kFillPieces}) {
      const u64 pieces = step == RunningStep::kCarry ? 1 : most_primes / piece + 1;
      launch(make_running<W>,
             {divide_up(pieces * weighted.tables.classes.size, kWarpSize),
              std::min(limits.threads_per_block, kWarpSize)},
             stream, weighted, primes, piece, step);
    }
  });
}

void carry_counts(const Weighted& weighted, const Records& records, const DeviceLimits& limits,
                  StreamHandle stream) {
  const u32 columns = records.stages * weighted.tables.classes.size;
  const u32 width = columns < 64 ? 1 : columns < 4096 ? 4 : 16;
  const u32 threads = std::min(limits.threads_per_block, kTermThreads);
  with_weighting(weighted.weight, [&]<class W>() {
    launch(scan_records<W>, {divide_up(columns, width), threads, threads * sizeof(ClassRecord<W>)},
           stream, records, width);
    launch(multiply_records<W>,
           grid_for_terms(weighted, u64{records.tasks} * records.stages, limits), stream, weighted,
           records);
  });
}

void sum_constants(const Weighted& weighted, const EasyTables& tables, u64 low, u64 high,
                   const Records& records, const DeviceLimits& limits, StreamHandle stream) {
  with_weighting(weighted.weight, [&]<class W>() {
    launch(weighted_constants<W>, grid_for_terms(weighted, divide_up(high - low, 16U), limits),
           stream, weighted, tables, low, high, records);
  });
}

void sum_ordinary_leaves(const Weighted& weighted, const HardTables& tables, u64 low, u64 high,
                         const Records& records, const DeviceLimits& limits, StreamHandle stream) {
  with_weighting(weighted.weight, [&]<class W>() {
    launch(weighted_ordinary<W>, grid_for_terms(weighted, divide_up(high - low, 16U), limits),
           stream, weighted, tables, low, high, records);
  });
}

}  // namespace warpsieve::gpu
