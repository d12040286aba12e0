// A histogram needs to know where a prime is first the least, but after that only how often. So the
// first trials, which nearly all numbers end in, are counted in registers by code that has their
// shifts.
#pragma once

#include "kernels/block/warp.cuh"
#include "questions/goldbach/least_primes.hpp"

namespace warpsieve::gpu {

/// The counted trials come in groups.
inline constexpr u32 kGroupTrials = 16;
inline constexpr u32 kMostTrialGroups = 6;

/// How many numbers each of a class's first trials has settled, in a byte each.
template <u32 Class>
class TrialCounts {
 public:
  /// A byte holds the counts of so many words.
  static constexpr u32 kMostWords = 5;

  /// Returns the numbers that none of the trials settles.
  __device__ u32 add(const goldbach::PlaneWord* at, u32 left, u32 groups) {
    add_groups(at, left, groups, std::make_integer_sequence<u32, kMostTrialGroups>());
    return left;
  }

  /// Calls `take(trial, count)` with the sums over the warp, each in some lane.
  template <class Take>
  __device__ void finish(u32 groups, Take take) const {
    constexpr u32 kEvenBytes = 0x00ff'00ff;
    std::array<u32, 2> own{};
#pragma unroll
    for (u32 word = 0; word < counts_.size(); ++word) {
      if (word == groups * kGroupTrials / 4) break;
#pragma unroll
      for (u32 odd = 0; odd < 2; ++odd) {
        const u32 sums = warp_sum(counts_[word] >> 8 * odd & kEvenBytes);
        if (lane_index() == word) own[odd] = sums;
      }
    }
#pragma unroll
    for (u32 byte = 0; byte < 4; ++byte) {
      if (const u32 count = own[byte % 2] >> 16 * (byte / 2) & 0xffff; count != 0)
        take(4 * lane_index() + byte, count);
    }
  }

 private:
  template <u32 Index>
  static constexpr goldbach::Trial kTrial = goldbach::kTrials.of_class[Class][Index];

  template <u32... Group>
  __device__ void add_groups(const goldbach::PlaneWord* at, u32& left, u32 groups,
                             std::integer_sequence<u32, Group...> /*all*/) {
    (void)((Group < groups && (add_group<Group * kGroupTrials>(
                                   at, left, std::make_integer_sequence<u32, kGroupTrials>()),
                               true)) &&
           ...);
  }

  template <u32 First, u32... Index>
  __device__ void add_group(const goldbach::PlaneWord* at, u32& left,
                            std::integer_sequence<u32, Index...> /*all*/) {
    (add_trial<First + Index, kTrial<First + Index>.plane, kTrial<First + Index>.back>(at, left),
     ...);
  }

  template <u32 Index, u32 Plane, u32 Back>
  __device__ void add_trial(const goldbach::PlaneWord* at, u32& left) {
    const u32 settled =
        left & goldbach::settled_by<Plane, Back % 32>(*(at - Back / 32), *(at - Back / 32 - 1));
    counts_[Index / 4] += __popc(settled) * (1U << 8 * (Index % 4));
    left ^= settled;
  }

  std::array<u32, kMostTrialGroups * kGroupTrials / 4> counts_{};
};

}  // namespace warpsieve::gpu
