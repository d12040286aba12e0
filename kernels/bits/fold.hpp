// Folds and selectors over bits on the device. This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "math/folds/fold_result.hpp"
#include "math/folds/folds.hpp"

namespace warpsieve::gpu {

/// Where a fold leaves its result. It all starts as zeros.
struct DeviceFoldResult {
  Summary* summary;
  u32* counters;
  u32* first_bit_complements;
};

void fold_bits(const PrimeBits& bits, const Fold& fold, const DeviceFoldResult& result,
               const DeviceLimits& limits, StreamHandle stream);

/// Selected primes are counted, and then written, in slices of this many words.
inline constexpr u32 kSliceWords = 256;

/// No slice has more numbers.
inline constexpr u32 kMostSelectedInSlice = 2 * 64 * kSliceWords;

/// Leaves in `starts[i]` how many numbers come before slice i, and the total after the last.
void count_selected(const PrimeBits& bits, const Selector& selector, u32* starts,
                    const DeviceLimits& limits, StreamHandle stream);

/// Writes the numbers of the slices from `begin` up to `end`.
void write_selected_slices(const PrimeBits& bits, const Selector& selector, const u32* starts,
                           u32 begin, u32 end, u64* numbers, StreamHandle stream);

}  // namespace warpsieve::gpu
