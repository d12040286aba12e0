#pragma once

#include <array>
#include <span>

#include "formulas/gourdon/cpu/host_lists.hpp"

namespace warpsieve::gourdon {

inline constexpr u32 kQuotientBatch = 128;

/// Calls `use(first, places)` for one batch of a run after another, with map(j) for each entry's
/// odd index j. The divisions are a loop of their own, so that they become vector instructions.
template <class Divider, class Map, class Use>
void for_each_batch(const u32* numbers, Run run, const Divider& divider, Map map, Use use) {
  constexpr u32 kVector = HostLists::kSpareEntries;
  alignas(64) std::array<u32, kQuotientBatch> places;
  for (u64 first = run.begin; first < run.end; first += kQuotientBatch) {
    const u64 size = std::min<u64>(kQuotientBatch, run.end - first);
    for (u64 start = 0; start < size; start += kVector) {
#pragma omp simd
      for (u64 i = 0; i < kVector; ++i)
        places[start + i] = map(divider(numbers[first + start + i]));
    }
    use(first, std::span<const u32>(places.data(), size));
  }
}

/// Calls `use` with a divider, which is the quicker narrow one unless `is_wide`.
template <class Use>
void with_divider(bool is_wide, u64 n, u64 low, u64 least, Use use) {
  is_wide ? use(LeafDivider<true>(n, low, least)) : use(LeafDivider<false>(n, low, least));
}

}  // namespace warpsieve::gourdon
