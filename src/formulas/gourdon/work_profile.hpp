// Estimates of the work at each place of a phase. They cut units and tasks, and drive the progress
// bar. The unit of weight is one easy leaf.
#pragma once

#include <functional>

#include "formulas/gourdon/plan.hpp"

namespace warpsieve::gourdon {

class WorkProfile {
 public:
  /// `density` gives the weight of one place.
  WorkProfile(Range indices, const std::function<double(double place)>& density);

  double weight(u64 low, u64 high) const { return up_to(high) - up_to(low); }
  double weight(Range indices) const { return weight(indices.start, indices.stop + 1); }
  double total() const { return totals_.back(); }

  /// The end of an interval from `low` with about this weight. It is a multiple of 240 above `low`,
  /// and at most `limit`.
  u64 reach(u64 low, double weight, u64 limit) const;

 private:
  double up_to(u64 place) const;

  std::vector<double> places_;
  std::vector<double> totals_;
};

WorkProfile easy_profile(const Parameters& parameters, Range indices);
WorkProfile hard_profile(const Parameters& parameters, Range indices);
WorkProfile p2_profile(const Parameters& parameters, Range indices);

/// The weight of sieving one place for the hard leaves, with so many primes in so many stages.
double hard_sieve_weight(double primes, double stages);

}  // namespace warpsieve::gourdon
