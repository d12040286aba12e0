// Pieces of a bitonic sorting network, on keys in one thread's registers.
//
// Stage s merges sorted runs of 2^(s-1) keys in pairs. Its first step, the fold, compares each key
// with its mirror image in the pair. Each further step, for a bit b from s-2 down to 0, compares
// the keys whose indices differ in b. The lesser key always goes to the lower index, so padding
// with the largest key stays at the end and need not be stored.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <type_traits>

#include "math/integers.hpp"

namespace warpsieve::gpu {

/// Calls `action` with the value, which lies in [Least, Most], as a compile-time constant.
template <u32 Least, u32 Most, class Action>
__device__ __forceinline__ void with_constant(u32 value, Action action) {
  if constexpr (Least == Most) {
    action(std::integral_constant<u32, Least>());
  } else if (value <= (Least + Most) / 2) {
    with_constant<Least, (Least + Most) / 2>(value, action);
  } else {
    with_constant<(Least + Most) / 2 + 1, Most>(value, action);
  }
}

/// Orders each key with the one whose index differs from its own by `Flipped`.
template <u32 Flipped, class Key, std::size_t Size>
__device__ __forceinline__ void order_pairs(std::array<Key, Size>& keys) {
#pragma unroll
  for (u32 low = 0; low < Size; ++low) {
    if (const u32 high = low ^ Flipped; low < high) {
      const Key lesser = keys[low] < keys[high] ? keys[low] : keys[high];
      keys[high] = keys[low] < keys[high] ? keys[high] : keys[low];
      keys[low] = lesser;
    }
  }
}

/// The steps for the lowest `Bits` bits.
template <u32 Bits, class Keys>
__device__ __forceinline__ void finish_stage(Keys& keys) {
  if constexpr (Bits != 0) {
    order_pairs<1U << (Bits - 1)>(keys);
    finish_stage<Bits - 1>(keys);
  }
}

template <u32 Stage, class Keys>
__device__ __forceinline__ void run_stage(Keys& keys) {
  order_pairs<(1U << Stage) - 1>(keys);
  finish_stage<Stage - 1>(keys);
}

/// Sorts 2^Stages keys.
template <u32 Stages, class Keys>
__device__ __forceinline__ void run_stages(Keys& keys) {
  if constexpr (Stages != 0) {
    run_stages<Stages - 1>(keys);
    run_stage<Stages>(keys);
  }
}

}  // namespace warpsieve::gpu
