// The numbers that shape the pattern sieve's work. None can change a result.
#pragma once

#include "math/integers.hpp"

namespace warpsieve::patterns {

/// The depth is the largest sieving prime. The least lies above every wheel's primes, and the
/// greatest sieves completely up to 1e15.
inline constexpr u32 kLeastDepth = 64;
inline constexpr u32 kMostDepth = 1U << 25;

/// A wheel's classes are listed, and their number is bounded for that.
inline constexpr u64 kMostClasses = 1U << 20;
inline constexpr u64 kLargestWheel = u64{1} << 50;

/// The memory for the sieving primes and their roots.
inline constexpr u64 kMostRootBytes = 256 * kMiB;

/// A list sorts each chunk, so a chunk has a bounded number of matches, and ends soon. A count's
/// chunk is the least that a checkpoint can save.
inline constexpr u64 kMostSortedMatches = 1U << 20;
inline constexpr double kListChunkSeconds = 0.2;
inline constexpr double kCountChunkSeconds = 2;

/// Progress is reported, and a job can be cancelled, after each batch of segments.
inline constexpr double kCpuBatchSeconds = 0.05;
inline constexpr double kGpuBatchSeconds = 0.01;

/// A batch leaves at most about this many survivors for the GPU to test.
inline constexpr u64 kMostBatchSurvivors = 1U << 23;

/// In nanoseconds of one CPU thread, or of one multiprocessor.
struct Costs {
  double segment;
  double position;
  double table;        // a table of small primes, for each position
  double dense_mark;   // by a prime that hits a segment often
  double sparse_mark;  // by any other
  double visit;        // a root, for each segment
  double fermat_test;  // of 64 bits
  double proof;        // of 64 bits
};

inline constexpr Costs kCpuCosts{2000, 0.012, 0.0012, 0.3, 0.8, 2.5, 130, 2200};

/// These follow from the costs of the sieve of all primes on an H100.
inline constexpr Costs kGpuCosts{2400, 0.02, 0.001, 0.02, 0.04, 0.4, 15, 110};

/// On the host, in nanoseconds of one thread.
inline constexpr double kPrimeSetupCost = 120;
inline constexpr double kClassSetupCost = 15;
inline constexpr double kSortCost = 12;
inline constexpr double kLookupCost = 3;

}  // namespace warpsieve::patterns
