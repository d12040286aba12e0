// The gaps between neighbouring primes that both lie in a range.
#pragma once

#include "matches/pairs.hpp"
#include "matches/selection.hpp"

namespace warpsieve {

template <class Number>
struct GapClassOf {
  Number gap = 0;
  u64 count = 0;
  Number first_prime = 0;  // where such a gap first starts

  bool operator==(const GapClassOf&) const = default;
  void serialize(auto& archive) { archive(gap, count, first_prime); }
};
using GapClass = GapClassOf<u64>;
using WideGapClass = GapClassOf<u128>;

/// Each size that occurs, smallest first.
std::vector<GapClass> gap_histogram(const Scheduler& scheduler, Range range);

/// The sizes whose first gap is larger than all before it.
template <class Class>
std::vector<Class> record_gaps(const std::vector<Class>& histogram) {
  std::vector<Class> records;
  for (const Class& larger : histogram) {
    while (!records.empty() && records.back().first_prime > larger.first_prime) records.pop_back();
    records.push_back(larger);
  }
  return records;
}

/// The least size and the least merit of the gaps that are sought.
struct GapFilter {
  u64 size = 0;
  double merit = 0;
};

/// A gap over the natural logarithm of its first prime.
double merit_of(u128 gap, u128 prime);

/// No smaller gap from `start` on passes the filter.
u64 least_gap_for(GapFilter filter, u128 start);

/// Each calls `visit(gap, first prime)` in order: for each gap of at least `least`, each that
/// passes the filter, or each that is larger than all before it.
void list_gaps(const Scheduler& scheduler, WideRange range, u64 least, const WidePairSink& visit);
void list_gaps_by_merit(const Scheduler& scheduler, WideRange range, GapFilter filter,
                        const WidePairSink& visit);
void list_record_gaps(const Scheduler& scheduler, WideRange range, const WidePairSink& visit);

/// The range whose gaps are those that start in this one, among the primes of a class.
WideRange with_last_gap(WideRange range, ResidueClass residue_class);

/// About how long list_gaps() takes on a CPU or GPU engine. Throws MachineError if it cannot fit.
double gap_search_seconds(const Engine& engine, WideRange range, u64 least);

}  // namespace warpsieve
