#pragma once

#include "kernels/sort/network.cuh"
#include "kernels/sort/passes.hpp"

namespace warpsieve::gpu {

/// A block's keys in shared memory, row by row. It is sorted in rounds: in each, a thread takes the
/// 32 keys whose indices differ in a window of five bits, and makes the steps of those bits.
template <class Key>
class SharedTile {
 public:
  using Held = std::array<Key, 1U << kHeldBits>;

  __device__ SharedTile(Key* keys, const SortPass& pass)
      : keys_(keys), column_bits_(pass.column_bits), row_bits_(pass.row_bits) {}

  /// Calls `visit(key in the tile, key in registers)` for this thread's keys of the top window,
  /// in which neighbouring threads have neighbouring keys.
  template <class Visit>
  __device__ __forceinline__ void for_top_window(Held& held, Visit visit) const {
    for_window(row_bits_ - kHeldBits, false, held, visit);
  }

  /// Runs the rounds of a pass. The tile must be visible on entry, and is again on return.
  __device__ __forceinline__ void run(const SortPass& pass) const {
    using Start = SortPass::Start;
    Steps steps{pass.finished_bits, 0, false};
    if (pass.start == Start::kWholeSort) steps = {kHeldBits, 0, true};
    bool started = pass.start == Start::kNothing;
    for (u32 stage = kHeldBits;;) {
      if (steps.top > steps.bottom) {
        steps = run_round(steps);
      } else if (pass.start == Start::kWholeSort && stage < row_bits_) {
        steps = {++stage, 0, true};
      } else if (pass.start != Start::kWholeSort && !started) {
        steps = {row_bits_, pass.low_bits, pass.start == Start::kNewStage};
        started = true;
      } else {
        return;
      }
    }
  }

 private:
  // The steps for the row bits below `top`, down to `bottom`. The first may be a stage's fold.
  struct Steps {
    u32 top;
    u32 bottom;
    bool folds;
  };

  // Makes up to five of the steps, and returns the rest.
  __device__ __forceinline__ Steps run_round(Steps steps) const {
    const u32 count = min(steps.top - steps.bottom, kHeldBits);
    const u32 window = steps.top - count;
    Held held;
    for_window(window, steps.folds, held, [](const Key& stored, Key& key) { key = stored; });
    if (steps.folds) {
      if (window == 0) run_stages<kHeldBits - 1>(held);  // the very first round
      run_stage<kHeldBits>(held);
    } else {
      with_constant<1, kHeldBits>(count, [&](auto bits) { finish_stage<bits>(held); });
    }
    for_window(window, steps.folds, held, [](Key& stored, const Key& key) { stored = key; });
    __syncthreads();
    return {window, steps.bottom, false};
  }

  // The window starts at a row bit. For a fold, the upper 16 keys come from the mirrored rows.
  // Each window has its own code, so that every offset is a constant.
  template <class Visit>
  __device__ __forceinline__ void for_window(u32 row_bit, bool mirrored, Held& held,
                                             Visit visit) const {
    const u32 shift = column_bits_ + row_bit;
    const u32 below = (1U << shift) - 1;
    const u32 index = (threadIdx.x & ~below) << kHeldBits | (threadIdx.x & below);
    Key* lower = keys_ + padded(index);
    Key* upper = keys_ + padded(mirrored ? index ^ below >> column_bits_ << column_bits_ : index);
    with_constant<0, kMostTileBits - kHeldBits>(shift, [&](auto fixed_shift) {
#pragma unroll
      for (u32 slot = 0; slot < held.size(); ++slot) {
        Key* half = slot < held.size() / 2 ? lower : upper;
        visit(half[padded(slot << fixed_shift)], held[slot]);
      }
    });
  }

  Key* keys_;
  u32 column_bits_;
  u32 row_bits_;
};

}  // namespace warpsieve::gpu
