// The terms W(y/n) that are read from a table in shared memory. A table has at most 2^16 terms of
// one y, and its entries are below 2^15 in size. So their sum fits 32 bits.
#include "formulas/mertens/add_terms.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::mertens {
namespace {

using namespace gpu;

// A y with this many terms in a table keeps a warp busy.
constexpr u32 kLeastLongRun = 64;

// The terms of one y.
template <class Remainder>
struct Run {
  Offsets<Remainder> offsets;
  u32 first_class;
  u32 size;

  __device__ i32 term(u32 table, u32 step, float real_step) const {
    return shared_load_short(table + 2 * offsets.at(step, real_step));
  }

  // The lanes take neighbouring divisors, and so step by four turns of the wheel.
  __device__ i32 sum_with_warp(u32 table) const {
    constexpr u32 kStep = 120;
    constexpr u32 kAtOnce = 4;
    u32 step = static_cast<u32>(coprime_at(first_class + lane_index()) - coprime_at(first_class));
    auto real_step = static_cast<float>(step);
    i32 sum = 0;
#pragma unroll 1
    for (u32 round = size / (kAtOnce * kWarpSize); round != 0; --round) {
#pragma unroll
      for (u32 i = 0; i < kAtOnce; ++i, step += kStep, real_step += kStep)
        sum += term(table, step, real_step);
    }
#pragma unroll
    for (u32 i = 0; i < kAtOnce; ++i, step += kStep, real_step += kStep) {
      if (i * kWarpSize + lane_index() < size % (kAtOnce * kWarpSize))
        sum += term(table, step, real_step);
    }
    return sum;
  }

  __device__ i32 sum_alone(u32 table) const {
    constexpr u32 kGaps = 0x26424246;  // from each class to the next
    u32 gaps = shift_pair(kGaps, kGaps, 4 * first_class);
    i32 sum = 0;
    u32 step = 0;
#pragma unroll 2
    for (u32 left = size; left != 0; --left) {
      sum += term(table, step, static_cast<float>(step));
      step += gaps % 16;
      gaps = shift_pair(gaps, gaps, 4);
    }
    return sum;
  }
};

// Each lane brings the divisors of one y, and gets a share of the sum of all their terms.
template <class Remainder>
__device__ i128 add_runs(const Quotient& y, Coprimes ns, u64 place, u32 table) {
  const Run<Remainder> own{{y, coprime_at(ns.first), place},
                           static_cast<u32>(ns.first % 8),
                           static_cast<u32>(ns.size())};
  i128 sum = own.size < kLeastLongRun ? y.times(own.sum_alone(table)) : 0;
  for (u32 lanes = __ballot_sync(kAllLanes, own.size >= kLeastLongRun); lanes != 0;
       lanes &= lanes - 1) {
    const auto fetch = [lane = lowest_bit(lanes)](auto field) { return from_lane(field, lane); };
    const Run<Remainder> run{own.offsets.of_other(fetch), fetch(own.first_class), fetch(own.size)};
    sum += i64{run.sum_with_warp(table)} * fetch(y.weight);
  }
  return sum;
}

__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    add_with_tables(const __grid_constant__ TableLaunch launch, DeviceTerms* total) {
  const TableTask task = launch.tasks[blockIdx.x];
  const Chunk& chunk = launch.chunk;
  const u64 place = task.places.start();
  const auto rows = static_cast<u32>(task.places.stop() - place) / 30 + 1;
  for (u32 row = threadIdx.x; row < rows; row += blockDim.x)
    chunk.fill_row((place - chunk.places.start) / kWordPlaces, row, shared_memory<i16>());
  __syncthreads();
  const u32 table = pinned_address(shared_memory<i16>());

  // If the y are few, their runs are long, and neighbours go to different warps to occupy them all.
  const bool are_few = task.end - task.first < 8 * blockDim.x;
  i128 sum = 0;
  i128 weight = 0;
  for (u32 first = task.first + warp_index() * (are_few ? 1 : kWarpSize); first < task.end;
       first += blockDim.x) {
    const u32 index = first + lane_index() * (are_few ? warps_in_block() : 1);
    const Quotient y = index < task.end ? launch.ys[index] : Quotient{};
    const Coprimes ns = task.places.divisors(y);
    weight += y.times(static_cast<i64>(ns.size()));
    sum += __ballot_sync(kAllLanes, y.a > launch.widths.most(31)) == 0
               ? add_runs<u32>(y, ns, place, table)
               : add_runs<u64>(y, ns, place, table);
  }
  add_terms(total, terms_of_table(chunk, task, sum, weight));
}

}  // namespace

void launch_tables(const TableLaunch& tables, DeviceTerms* total, const DeviceLimits& limits,
                   StreamHandle stream) {
  launch(add_with_tables,
         {tables.count, limits.threads_per_block, tables.table_places * sizeof(i16)}, stream,
         tables, total);
}

}  // namespace warpsieve::mertens
