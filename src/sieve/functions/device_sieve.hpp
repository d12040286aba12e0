// What the kernels of a function's sieve are given. This header needs no CUDA.
#pragma once

#include "kernels/sieve/packed_primes.hpp"
#include "sieve/functions/segments.hpp"

namespace warpsieve::functions {

/// Room for the hits of each segment. A count may pass that room, and the hits are then incomplete.
struct HitLists {
  Hit* hits;
  u32* counts;  // after the last segment's comes the greatest that passes the room, or 0
  u32 room;
};

/// Some moduli in order. Each of a tier is shared by half as many threads as each of the tier
/// before, so that all threads make about as many marks. Those after the last tier are not shared.
struct Tiers {
  static constexpr u32 kCount = 10;
  static constexpr u32 members_in(u32 tier) { return 1U << (kCount - tier); }

  std::array<u32, kCount> ends;
  u32 all;
};

/// A block sieves one segment.
struct SieveLaunch {
  Grid grid;
  u32 threads;
  const void* pattern;
  Modulus period;
  const Modulus* primes;
  Tiers prime_tiers;
  const Power* powers;
  Tiers power_tiers;
  HitLists hits;
};

/// Lists the hits of the primes up to the grid's root. The list has `count` of those from 37 on, in
/// whole batches. The counts start as zeros.
void list_hits(const Grid& grid, const Reach& reach, gpu::PackedPrimes primes, u32 count,
               const HitLists& lists, const gpu::DeviceLimits& limits, gpu::StreamHandle stream);

}  // namespace warpsieve::functions
