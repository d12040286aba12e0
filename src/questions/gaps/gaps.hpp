// The gaps between the n of neighbouring matches that both lie in a range.
#pragma once

#include "matches/phases.hpp"

namespace warpsieve {

struct GapClass {
  u128 gap = 0;
  u64 count = 0;
  u128 first_prime = 0;  // the n at which such a gap first starts

  bool operator==(const GapClass&) const = default;
  void serialize(auto& archive) { archive(gap, count, first_prime); }
};

/// The least size and the least merit of the gaps that are sought.
struct GapFilter {
  u64 size = 0;
  double merit = 0;
};

/// A gap over the natural logarithm of the number that it starts at, or of 2 if that is more.
double merit_of(u128 gap, u128 prime);

/// No smaller gap from `start` on passes the filter.
u64 least_gap_for(GapFilter filter, u128 start);

/// Each size that occurs, smallest first.
std::vector<GapClass> gap_histogram(const Scheduler& scheduler, const Selection& selection,
                                    WideRange range);

/// Calls `visit(gap, first n)` in order, for each gap that passes the filter.
void list_gaps(const Scheduler& scheduler, const Selection& selection, WideRange range,
               GapFilter filter, const PairSink& visit);

/// Calls `visit(gap, first n)` in order, for each gap that is larger than all before it.
void list_record_gaps(const Scheduler& scheduler, const Selection& selection, WideRange range,
                      const PairSink& visit);

/// The range whose gaps are those that start in this one. Throws RequestError if the last of them
/// ends beyond what the engine can answer for.
WideRange with_last_gap(const Scheduler& scheduler, const Selection& selection, WideRange range);

/// About how long list_gaps() takes for all primes on a CPU or GPU engine. Throws MachineError if
/// it cannot fit.
double gap_search_seconds(const Engine& engine, WideRange range, u64 least);

}  // namespace warpsieve
