// The hard leaves. Each warp sieves segments of its own, one prime after another, and counts the
// survivors for each prime's leaves before it crosses that prime off.
#pragma once

#include "formulas/gourdon/kernels/records.hpp"
#include "formulas/gourdon/math/hard_leaves.hpp"
#include "formulas/gourdon/math/ordinary_leaves.hpp"

namespace warpsieve::gpu {

/// The rows of 128 bits that each lane sums. With 12, no two lanes read the same bank, and 24 warps
/// fit a multiprocessor of an H100.
inline constexpr u32 kHardRowsPerLane = 12;
inline constexpr u32 kHardTasksPerMultiprocessor = 24;
inline constexpr u32 kWidestHardSegment = kHardRowsPerLane * kWarpSize * 128 / 8 * 30;

struct HardTables {
  gourdon::Parameters parameters;
  gourdon::Tables lists;
  gourdon::CoprimeTable coprimes;
  const gourdon::HardPrime* primes = nullptr;  // from 23, in whole batches of 32
  u64 most_narrow_divisor = 0;
  u32 segment_width = 0;
  u32 most_sparse_leaves = 0;  // see Tuning
};

/// A segment with many leaves is shared by `slices` tasks. Each sieves all of it, and they take
/// the primes' leaves in turn.
struct HardTask {
  u64 low;
  u64 high;
  u32 primes;  // how many to go through
  u32 slice;
  u32 slices;
};

/// Of the records' stages, each but the last belongs to one prime. All later primes count from the
/// last stage, and take what lies before a segment from the table of π.
void sum_hard_leaves(const HardTables& tables, const HardTask* tasks, const Records& records,
                     StreamHandle stream);

/// Adds the ordinary leaves of the n in (low, high].
void sum_ordinary_leaves(const HardTables& tables, u64 low, u64 high, const Records& records,
                         const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
