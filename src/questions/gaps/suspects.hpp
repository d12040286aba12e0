// The quick ways to large gaps. Each names suspects: numbers that may lie in one, or start it.
#pragma once

#include "matches/sieve/planner.hpp"

namespace warpsieve::gaps {

/// Finds suspects in the gaps that start in a piece of the range that it was made for.
struct SuspectSearch {
  /// Every such gap gets at least one.
  std::function<std::vector<u128>(WideRange piece)> find;
  u64 piece_width = 1;
};

struct SearchPlan {
  u32 least = 2;  // the gaps that it finds, which may be more than were asked for
  double seconds = 0;

  /// The class of 1 modulo this is sieved first, unless it is 0.
  u32 modulus = 0;
  patterns::Plan sieve;
  u64 list_capacity = 0;
  u32 walks = 1;  // the launches that share a list

  /// It serves no number below this.
  u128 least_start() const;
};

/// For a CPU or GPU engine. There is none for small gaps, or at the very top of the numbers.
std::optional<SearchPlan> plan_search(const Engine& engine, WideRange range, u64 least);

/// The numbers that are 1 modulo `modulus`, from the first in a range.
patterns::Member class_from(u128 start, u32 modulus);

/// The indices of a class's numbers in a chunk of its range, if there are any.
std::optional<Range> indices_in(WideRange chunk, patterns::Member all);

/// About how many intervals between that class's primes are long enough, for each number.
double long_interval_density(WideRange range, u32 least, u32 modulus);

/// A CPU sieves one class with this wheel. It serves the moduli that divide that, and gaps that are
/// wider.
inline constexpr u32 kCpuClassWheel = 210;

/// A CPU's plan for the class of 1 modulo `modulus`. There is none if it cannot be complete.
std::optional<patterns::Plan> plan_class_on_cpu(const Engine& engine, WideRange range, u32 modulus);

/// The engine must outlive the result.
SuspectSearch start_on_cpu(const Engine& engine, WideRange range, const SearchPlan& plan);
SuspectSearch start_on_gpu(const Engine& engine, WideRange range, const SearchPlan& plan);

inline constexpr u32 kMostWalks = 32;

/// The GPU's lists for each interval that they can hold: it, and three landings.
inline constexpr u64 kBytesPerInterval = 40;

}  // namespace warpsieve::gaps
