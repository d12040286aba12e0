// The folds that can take the primes in any order. They read the sieve's planes, which saves
// interleaving them. This header needs no CUDA.
#pragma once

#include "kernels/bits/fold.hpp"
#include "kernels/sieve/sieve.hpp"

namespace warpsieve::gpu {

inline bool needs_order(const Fold& fold) {
  return !std::holds_alternative<SumOffsets>(fold) && !std::holds_alternative<CountResidues>(fold);
}

/// For the planes that store_survivors() left, of Kernel::kMod6Bytes or Kernel::kMod2310Bits.
void fold_planes(const SegmentGrid& grid, const u32* planes, const Fold& fold,
                 const DeviceFoldResult& result, const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
