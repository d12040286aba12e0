// The inner loops of the leaves, compiled for each instruction set.
#pragma once

#include <span>

#include "formulas/gourdon/cpu/prime_patterns.hpp"
#include "formulas/gourdon/leaf_sum.hpp"
#include "formulas/gourdon/math/easy_leaves.hpp"
#include "formulas/gourdon/plan.hpp"
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::gourdon {

/// One segment of the easy leaves.
struct EasySegment {
  Interval interval;
  std::span<const u64> crossed_off;  // a bit for each odd number
  std::span<const EasyPrime> easy_primes;
  NumberList primes;
  u64 y;
  u64 most_narrow_divisor;
};

struct SegmentSum {
  u64 sum = 0;
  u64 count = 0;
  u64 weight = 0;
};

/// What all tasks of the hard leaves read.
struct HardInput {
  const Plan& plan;
  Tables lists;
  std::span<const HardPrime> primes;
  const PrimePatterns& patterns;
  u32 segment_width;
  u64 most_narrow_divisor;
};

struct LeafLoops {
  /// Up to here, a prime is crossed off by a pattern and all survivors are counted anew.
  u32 pattern_limit;

  SegmentSum (*sum_easy_leaves)(const EasySegment& segment);
  LeafSum (*sum_hard_leaves)(const HardInput& input, u64 low, u64 high);
};

LeafLoops loops_for(cpu::InstructionSet instructions);

extern const LeafLoops kPortableLoops;

}  // namespace warpsieve::gourdon
