// The numbers that shape the pattern sieve's work. None can change a result.
#pragma once

#include <array>
#include <cmath>

#include "math/integers.hpp"

namespace warpsieve::patterns {

/// The depth is the largest sieving prime. The least lies above every wheel's primes, and the
/// greatest that a segment visits sieves completely up to 1e15.
inline constexpr u32 kLeastDepth = 64;
inline constexpr u32 kMostVisitedDepth = 1U << 25;

/// Tables have at least these primes, which a GPU does not store.
inline constexpr u32 kLeastTableLimit = 31;

/// A wheel's classes are listed, and their number is bounded for that.
inline constexpr u64 kMostClasses = 1U << 21;
inline constexpr u64 kLargestWheel = u64{1} << 50;

/// The memory for the sieving primes and their roots.
inline constexpr u64 kMostRootBytes = 256 * kMiB;

/// A list sorts each chunk, so a chunk has a bounded number of matches, and ends soon. A count's
/// chunk is longer only if its segments would be short, and a checkpoint then keeps bookmarks in
/// it.
inline constexpr double kListChunkSeconds = 0.2;
inline constexpr double kCountChunkSeconds = 2;
inline constexpr double kMostCountChunkSeconds = 8;

/// Progress is reported, and a job can be cancelled, after each batch of segments.
inline constexpr double kCpuBatchSeconds = 0.05;
inline constexpr double kGpuBatchSeconds = 0.01;

/// A batch leaves at most about this many survivors for the GPU to test.
inline constexpr u64 kMostBatchSurvivors = 1U << 24;

/// In nanoseconds of one CPU thread, or of one multiprocessor.
struct Costs {
  double segment;
  double position;
  double table;                    // a table of small primes, for each position
  double dense_mark;               // by a prime that hits a segment often
  double sparse_mark;              // by any other
  double visit;                    // a root, for each segment
  double strong_test;              // of 64 bits
  double lucas_test;               // of 64 bits
  std::array<double, 3> wide_bit;  // of a number of up to 83, 112 or 128 bits, against one of 64
  double prime_setup;              // once for each sieving prime, and not shared out
  double reduced_match;
  double sorted_match;  // for the whole engine
  double most_sorted_matches;

  /// The same on a processor of another speed.
  constexpr Costs at_speed(double speed) const {
    Costs own = *this;
    for (double* const cost :
         {&own.segment, &own.position, &own.table, &own.dense_mark, &own.sparse_mark, &own.visit,
          &own.strong_test, &own.lucas_test, &own.reduced_match})
      *cost /= speed;
    return own;
  }

  /// What testing a number costs, against one of 64 bits.
  double test_factor(u128 number) const {
    const double bit = number <= kMaxU64 ? 1
                                         : wide_bit[number >> 83 == 0    ? 0
                                                    : number >> 112 == 0 ? 1
                                                                         : 2];
    return bit * std::log2(static_cast<double>(number) + 2) / 64;
  }
};

inline constexpr Costs kCpuCosts{2000, 0.012,           0.0012, 0.3, 0.8, 2.5,     130,
                                 500,  {3.5, 3.5, 3.5}, 120,    4,   12,  1U << 20};

/// As measured on an H100.
inline constexpr Costs kGpuCosts{2400, 0.008,       0.0005, 0.024, 0.025, 0.25,    19,
                                 42,   {1.3, 2, 3}, 0.3,    9,     0.15,  1U << 28};

/// Twelve more bases, each with multiplications that base 2 does not need.
inline constexpr double kTestsForProof = 20;

/// A GPU lists the roots of primes above this many segment lengths, as most visits would miss.
inline constexpr double kListedAboveLengths = 1.5;
inline constexpr double kHitHeadroom = 1.06;
inline constexpr u64 kMostHitBytes = 6 * kGiB;

/// A complete sieve ends at this square root of 2^81. Tests prove a prime a little further out.
inline constexpr u64 kDeepestSieve = 1'554'944'255'987;

/// Where the stored primes may end, if a GPU does not store them all.
inline constexpr std::array<u32, 4> kStoredDepths{1U << 26, 1U << 28, 1U << 30, kMaxU32};

/// The memory of the sieve that makes the far primes, and the most that their roots can have.
inline constexpr u64 kLeastFarSieveBytes = 64 * kMiB;
inline constexpr u64 kMostFarSieveBytes = kGiB;
inline constexpr u64 kMostFarRootBytes = 63 * kGiB;

/// A sweep takes no more memory than brings the far primes down to this share of the time.
inline constexpr double kLeastShareOfFarPrimes = 0.15;

/// In nanoseconds of one multiprocessor.
inline constexpr double kListedHitCost = 0.75;   // listing and marking
inline constexpr double kListedPrimeCost = 1.4;  // a prime, for each member and chunk
inline constexpr double kFarHitCost = 1.05;
inline constexpr double kFarPrimeCost = 1.5;      // a prime, for each member and sweep
inline constexpr double kFarMakingCost = 0.015;   // a number, for each sweep
inline constexpr double kListingStartCost = 2e6;  // making the primes and the room for their roots

/// A CPU keeps the planes of the wheel with the primes up to here, whose classes fit a word.
inline constexpr u32 kCpuPlaneWheelLimit = 7;

/// On the host, in nanoseconds of one thread.
inline constexpr double kClassSetupCost = 15;
inline constexpr double kLookupCost = 6;

}  // namespace warpsieve::patterns
