// Listing the multiples of primes too large to visit. This header needs no CUDA.
#pragma once

#include "kernels/sieve/packed_primes.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::gpu {

/// A hit is listed as half its distance from the grid's base, in 32 bits. A wide grid needs a 33rd,
/// which makes each hit a little dearer.
inline constexpr u64 kMaxNarrowWidth = (u64{1} << 33) - 1;
inline constexpr u64 kMaxWideWidth = (u64{1} << 34) - 8192;

/// A key has this many values above its position.
inline constexpr u32 kMaxListedSegments = 1U << (32 - kPositionBits);

/// The primes from index `begin` up to `end`, both multiples of kPrimeBatch. Each lies above
/// CofactorFilter::kLargestPrime and below the range, and has under 2^20 multiples in it.
struct LargePrimes {
  PackedPrimes list;
  u32 begin = 0;
  u32 end = 0;
};

/// Lays out as many tiles as fit.
inline Hits hits_in(DeviceSpan<u8> memory, u32 tile_size, u32 segments, u32* tiles_needed) {
  const auto capacity = static_cast<u32>(memory.size / tile_bytes(tile_size, segments));
  auto* keys = reinterpret_cast<u32*>(memory.data);
  auto* run_ends = reinterpret_cast<u16*>(keys + u64{capacity} * tile_size);
  return {{keys, run_ends, tile_size, segments, kPositionBits}, capacity, tiles_needed};
}

/// The size of the tiles that list_hits() makes on a device.
u32 hit_tile_size(const DeviceLimits& limits);

/// Whether a device has room for the 33rd bits. Only Kernel::kMod2310Bits can be that wide.
bool can_list_wide_grids(const DeviceLimits& limits);

/// Lists the primes' hits in the grid, grouped by segment. `*hits.tiles_needed` starts at zero.
/// Every tile but one for each multiprocessor is full.
/// For Kernel::kMod6Bytes and Kernel::kMod2310Bits.
void list_hits(const SegmentGrid& grid, const LargePrimes& primes, const Hits& hits,
               const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
