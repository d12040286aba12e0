#pragma once

#include "math/range.hpp"

namespace warpsieve::patterns {

/// Sorts matches by the step of a running total that their n lies in, and within a step by the
/// residue of n. By default there is one bin.
struct Bins {
  u64 first_end = kMaxU64;  // the last n of the first step
  u64 step = 1;
  u32 modulus = 1;

  /// The n of an index is start + stride·index.
  u64 start = 0;
  u64 stride = 1;

  constexpr u64 step_at(u64 index) const {
    const u64 n = start + stride * index;
    return n <= first_end ? 0 : (n - first_end - 1) / step + 1;
  }

  constexpr u64 at(u64 index) const {
    return modulus == 1 ? step_at(index)
                        : step_at(index) * modulus + (start + stride * index) % modulus;
  }

  /// All bins of the steps that these indices reach into.
  constexpr Range of(Range indices) const {
    return {step_at(indices.start) * modulus, (step_at(indices.stop) + 1) * modulus - 1};
  }
};

}  // namespace warpsieve::patterns
