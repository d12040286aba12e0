// The inner loops of the weighted leaves, compiled for each weighting and instruction set.
#pragma once

#include <span>

#include "formulas/gourdon/cpu/terms.hpp"
#include "formulas/gourdon/math/weighted_bits.hpp"
#include "formulas/gourdon/plan.hpp"
#include "formulas/gourdon/weighted_sum.hpp"
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::gourdon {

/// What all tasks of a phase read.
struct WeightedInput {
  const Plan& plan;
  const WeightPlan& weighted;
  const WeightTables& tables;
  SegmentShape shape;
  u64 most_narrow_divisor;
  const EasyLists* easy = nullptr;
  Tables lists;
  PrimeList cofactors;  // of the primes that have no stage
  std::span<const HardPrime> hard_primes;
};

/// The places (low, high], with a byte for the primes of every 30.
struct PrimeBytes {
  u64 low;
  u64 high;
  const u8* bytes;
};

struct WeightedLoops {
  WeightedSum (*sum_easy_leaves)(const WeightedInput& input, const PrimeBytes& places);
  WeightedSum (*sum_hard_leaves)(const WeightedInput& input, u64 low, u64 high);
  /// `primes` are those whose places lie there, in order.
  WeightedSum (*sum_p2)(const WeightedInput& input, const PrimeBytes& places,
                        std::span<const u64> primes);
};

WeightedLoops weighted_loops_for(const Weight& weight, cpu::InstructionSet instructions);
WeightedLoops portable_weighted_loops(const Weight& weight);

}  // namespace warpsieve::gourdon
