// Listing the multiples of primes too large to visit. This header needs no CUDA.
#pragma once

#include "kernels/sieve/packed_primes.hpp"

namespace warpsieve::gpu {

/// A hit is listed as half its distance from the grid's base, in 32 bits. A wide grid needs a 33rd,
/// which makes each hit a little dearer.
inline constexpr u64 kMaxNarrowWidth = (u64{1} << 33) - 1;
inline constexpr u64 kMaxWideWidth = (u64{1} << 34) - 8192;

/// The primes from index `begin` up to `end`, both multiples of kPrimeBatch. Each lies above
/// CofactorFilter::kLargestPrime and below the range, and has under 2^20 multiples in it.
struct LargePrimes {
  PackedPrimes list;
  u32 begin = 0;
  u32 end = 0;

  /// Calls `launch` with parts that take about 20 ms, if each prime has so many progressions.
  void for_each_launch(const DeviceLimits& limits, u32 progressions, auto launch) const {
    const u64 most = round_up(static_cast<u64>(1.2e7 * limits.strength() / progressions), 128U);
    LargePrimes own = *this;
    for (; own.begin < end; own.begin = own.end) {
      own.end = static_cast<u32>(std::min<u64>(own.begin + most, end));
      launch(own);
    }
  }
};

/// The most lists that list_hits() takes on a device.
u32 most_listed_segments(const DeviceLimits& limits);

/// How many hits a block lists before it has to empty its buckets.
u32 hits_in_round(u32 lists, const DeviceLimits& limits);

/// Lists the primes' hits in the grid. For Kernel::kMod2310Bits, and for narrow grids of
/// Kernel::kMod6Bytes.
void list_hits(const SegmentGrid& grid, const LargePrimes& primes, const Hits& hits,
               const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
