// The list of sieving primes on the device, at 9 bits a prime. This header needs no CUDA.
#pragma once

#include "kernels/sieve/sieve.hpp"

namespace warpsieve::gpu {

/// Each prime is below 2^32, and is stored as half its distance from the one before. A warp unpacks
/// a group of 32 at once, from the prime that precedes the group.
struct PackedPrimes {
  u8* half_gaps = nullptr;
  u32* group_bases = nullptr;
};

/// The primes of a range as store_survivors() left them, with room to work.
struct SievedPlanes {
  SegmentGrid grid;
  const u32* planes = nullptr;
  u32* row_counts = nullptr;  // one for each row, and one more
  u32* row_last_primes = nullptr;

  constexpr u32 rows() const { return grid.layers * (grid.length / kRowLength); }
};

/// The end of a list of primes.
struct ListEnd {
  u32 size = 0;
  u32 last_prime = 0;
};

/// Appends the sieved primes, repeats the last to fill its batch, and leaves the number of new
/// primes in `row_counts[rows()]`. There must be at least one.
void append_primes(const SievedPlanes& sieved, PackedPrimes list, ListEnd end,
                   const DeviceLimits& limits, StreamHandle stream);

/// Prepares the first `count` primes, a multiple of kPrimeBatch, for a wheel.
void make_sieving_primes(PackedPrimes list, u32 count, u32 modulus, SievingPrime* primes,
                         StreamHandle stream);

/// The same for each layer of a grid, one after another.
void make_layer_primes(PackedPrimes list, u32 count, const SegmentGrid& grid, LayerPrime* primes,
                       StreamHandle stream);

}  // namespace warpsieve::gpu
