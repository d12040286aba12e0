// The GPU's driver of reducers. A reducer's .cu file makes it known with one line:
//
//   const bool is_known = run_on_device<CountOnes>();
//
// It may pass a function instead, which launches quicker kernels where it has any.
#pragma once

#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "matches/reducer.hpp"
#include "math/wide_sum.hpp"

namespace warpsieve::gpu {

// A question with another kind of cell declares this for it too.
__device__ inline u32 add_atomically(u32& cell, u32 value) { return atomicAdd(&cell, value); }

__device__ inline u64 add_atomically(u64& cell, u64 value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(&cell), value);
}

__device__ inline u32 limb_of(const WideSum& sum, u32 limb) {
  return static_cast<u32>((limb < 4 ? sum.low : sum.high) >> limb % 4 * 32);
}

/// Whoever makes a limb wrap carries into the next, so the sum is right once all have added.
__device__ inline void add_atomically(WideSum& cell, const WideSum& value) {
  u64 carry = 0;
#pragma unroll
  for (u32 limb = 0; limb < 8; ++limb) {
    carry += limb_of(value, limb);
    const auto own = static_cast<u32>(carry);
    if (own != 0) carry += atomicAdd(reinterpret_cast<u32*>(&cell) + limb, own);
    carry >>= 32;
  }
}

/// Adds the sums of all lanes to one cell.
__device__ inline void warp_add_atomically(WideSum& cell, const WideSum& sum) {
  WideSum all;
  u64 carry = 0;
#pragma unroll
  for (u32 limb = 0; limb < 8; ++limb, carry >>= 32) {
    carry += warp_sum(u64{limb_of(sum, limb)});
    (limb < 4 ? all.low : all.high) |= u128{static_cast<u32>(carry)} << limb % 4 * 32;
  }
  if (lane_index() == 0) add_atomically(cell, all);
}

/// A block keeps the first cells in shared memory. If they are few, it has several copies, so that
/// its lanes seldom meet in one. Neighbouring matches often have the same cell, so a thread holds
/// its additions back until the place changes.
template <class Cell>
struct DeviceCells {
  Cell* cells;
  u32 shared_size;
  u32 copies;  // a power of two
  u64 held_place = 0;
  Cell held{};

  __device__ void add(u64 place, const Cell& value) {
    if (place != held_place) flush();
    held_place = place;
    held += value;
  }

  __device__ void flush() {
    if (held == Cell{}) return;
    if (held_place < shared_size) {
      const u32 own = static_cast<u32>(held_place) * copies + (threadIdx.x & (copies - 1));
      add_atomically(shared_memory<Cell>()[own], held);
    } else {
      add_atomically(cells[held_place], held);
    }
    held = {};
  }
};

template <class R, bool IsList>
__global__ void __launch_bounds__(kMaxThreadsPerBlock / 2)
    reduce_matches(const __grid_constant__ R reducer, PrimeBits bits, DeviceSpan<const u64> list,
                   patterns::Numbering numbering, DeviceCells<typename R::Cell> cells) {
  using Cell = typename R::Cell;
  Cell* const shared = shared_memory<Cell>();
  for (u32 i = threadIdx.x; i < cells.shared_size * cells.copies; i += blockDim.x) shared[i] = {};
  __syncthreads();
  const u64 size = IsList ? list.size : bits.size();
  const u64 share = round_up(divide_up(size, warps_in_grid()), kWarpSize);
  const u64 begin = warp_index_in_grid() * share;
  for (u64 i = begin + lane_index(); i < std::min(begin + share, size); i += kWarpSize) {
    if constexpr (!IsList) {
      add_word(reducer, bits, static_cast<u32>(i), cells);
    } else if constexpr (StepsThroughPairs<R>) {
      if (i != 0) reducer.add(list.data[i - 1], list.data[i], cells);
    } else {
      reducer.add(numbering.at(list.data[i]), cells);
    }
  }
  cells.flush();
  __syncthreads();
  for (u32 place = threadIdx.x; place < cells.shared_size; place += blockDim.x) {
    Cell all{};
    for (u32 copy = 0; copy < cells.copies; ++copy) all += shared[place * cells.copies + copy];
    if (all != Cell{}) add_atomically(cells.cells[place], all);
  }
}

/// Takes any reducer's steps on bits or on a list.
template <Reducer R>
void reduce_by_steps(const R& reducer, const DevicePiece& piece) {
  using Cell = typename R::Cell;
  constexpr u64 kSharedCells = 32 * kKiB / sizeof(Cell);
  static_assert(
      !requires { &R::merge; }, "cells that merge in their own way need their own kernel");
  const u64 size = std::min<u64>(reducer.size(), kSharedCells);
  const u64 copies = std::min<u64>(std::bit_floor(kSharedCells / std::max<u64>(size, 1)), 256);
  const bool is_list = piece.chunk.bits.words == nullptr;
  const u32 threads = std::min(piece.limits.threads_per_block, kMaxThreadsPerBlock / 2);
  const Grid grid{
      std::min<u64>(divide_up(is_list ? piece.list.size : piece.chunk.bits.size(), threads),
                    u64{4} * piece.limits.multiprocessors),
      threads, size * copies * sizeof(Cell)};
  launch(is_list ? reduce_matches<R, true> : reduce_matches<R, false>, grid, piece.chunk.stream,
         reducer, piece.chunk.bits, piece.list, piece.numbering,
         DeviceCells<Cell>{static_cast<Cell*>(piece.cells), static_cast<u32>(size),
                           static_cast<u32>(copies)});
}

template <Reducer R>
bool run_on_device(void (*queue)(const R&, const DevicePiece&) = reduce_by_steps<R>) noexcept {
  queue_on_device<R> = queue;
  return true;
}

}  // namespace warpsieve::gpu
