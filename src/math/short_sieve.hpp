// A plain sieve for ranges so short and low that setting up an engine's takes longer.
#pragma once

#include "math/range.hpp"

namespace warpsieve {

inline constexpr u32 kMostShortWidth = 2048;

constexpr bool is_short(WideRange range) {
  return range.stop <= kMaxU32 && range.stop - range.start < kMostShortWidth;
}

/// Writes the primes of a short range, and returns their end. It needs room for kMostShortWidth.
u64* write_short_primes(Range range, u64* out);

}  // namespace warpsieve
