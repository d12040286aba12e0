// The sieve that factors every number of a segment. This header needs no CUDA.
#pragma once

#include "kernels/sieve/packed_primes.hpp"
#include "questions/factors/factorization.hpp"

namespace warpsieve::gpu {

/// Each number has a column of a matrix, which starts as zeros, as does its count.
struct FactorTable {
  u64 start = 0;
  u32 size = 0;
  u32* counts = nullptr;
  u32* factors = nullptr;  // kMostSievedFactors rows

  /// A warp writes the factors of 32 numbers.
  constexpr u32 slices() const { return divide_up(size, kWarpSize); }
};

/// Drops the first `count` primes, a multiple of kPrimeBatch, into the columns of their multiples,
/// and sorts the columns.
void fill_factor_table(const FactorTable& table, PackedPrimes primes, u32 count,
                       const DeviceLimits& limits, StreamHandle stream);

/// Leaves in `starts[i]` how many of the format's items come before slice i, and the total after
/// the last.
template <class Format>
void measure_factors(const FactorTable& table, u32* starts, const DeviceLimits& limits,
                     StreamHandle stream);

/// Writes the items of the slices from `begin` up to `end`.
template <class Format>
void write_factors(const FactorTable& table, const u32* starts, u32 begin, u32 end,
                   typename Format::Item* items, StreamHandle stream);

}  // namespace warpsieve::gpu
