#pragma once

#include <optional>

#include "formulas/gourdon/math/division.hpp"

namespace warpsieve::gourdon {

/// The numbers that shape the work. None can change a result. Widths are multiples of 240, and an
/// engine takes less if it must.
struct Tuning {
  /// The π table of an easy segment fills half of a multiprocessor's shared memory. On the CPU it
  /// is a little over the L1 cache, which costs less than visiting each prime more often.
  u32 gpu_easy_width = 786'240;
  u32 cpu_easy_width = 524'160;

  /// The bits of a hard segment fill most of an L1 cache.
  u32 hard_width = 983'040;

  /// With weights, a segment also has about so much shared memory, or at most so many rows.
  u32 gpu_easy_bytes = 40'000;
  u32 cpu_hard_rows = 1024;
  u32 cpu_easy_rows = 2048;

  /// The primes of P2 are kept as bits, this many numbers at a time.
  u64 p2_window = 2'400'000'000;

  /// A GPU's launch, and the largest and least task, as weights for each multiprocessor.
  double launch_weight = 1.5e8;
  double most_easy_task = 4e6;
  double least_easy_task = 2e5;
  double most_hard_task = 3e6;
  double least_hard_task = 6e4;

  /// The same for a CPU thread: about 20 ms, and 0.1 ms.
  double most_cpu_task = 4e7;
  double least_cpu_task = 2e5;

  /// With no more leaves than this for any of its primes, a GPU takes a batch all at once.
  u32 most_sparse_leaves = 16;

  /// By default, as many as the engine has use and room for.
  std::optional<u32> composite_lists;

  /// At 0, every division takes the way of the largest numbers.
  u64 most_narrow_divisor = kMostNarrowDivisor;
};

}  // namespace warpsieve::gourdon
