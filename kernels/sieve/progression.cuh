#pragma once

#include <cuda_runtime.h>

#include "kernels/sieve/sieve.hpp"

namespace warpsieve::gpu {

template <class Wheel>
__device__ constexpr std::array<u16, Wheel::kClasses> kResidues = Wheel::residues();

/// The numbers first, first + modulus, first + 2·modulus, ... of one segment.
struct Progression {
  u64 first = 0;
  u32 begin = 0;  // the positions from `begin` up to `end` lie in the range
  u32 end = 0;
  u32 index = 0;  // in the grid
};

template <class Wheel>
__device__ Progression progression_at(const SegmentGrid& grid, u32 index) {
  const u64 base = SegmentGrid::base_for(grid.range.start, Wheel::kModulus);
  const u64 layer = index / Wheel::kClasses;
  const u64 offset =
      layer * grid.length * Wheel::kModulus + kResidues<Wheel>[index % Wheel::kClasses];
  // Offsets are compared, not numbers, since base + offset may pass 2^64.
  if (offset > grid.range.stop - base) return {};
  const u64 first = base + offset;
  const u64 in_range = (grid.range.stop - first) / Wheel::kModulus + 1;
  return {first,
          divide_up(static_cast<u32>(grid.range.start - std::min(first, grid.range.start)),
                    Wheel::kModulus),
          static_cast<u32>(std::min<u64>(in_range, grid.length)), index};
}

}  // namespace warpsieve::gpu
