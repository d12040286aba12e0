// Estimates of the work at each place of a phase, and of the sizes of the lists.
#pragma once

#include <functional>

#include "formulas/gourdon/math/weight.hpp"
#include "formulas/gourdon/plan.hpp"

namespace warpsieve::gourdon {

/// It cuts units and tasks, and drives the progress bar. The unit of weight is one easy leaf.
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

WorkProfile profile_of(Term term, const Plan& plan);

/// The weight of sieving one place for the hard leaves, with so many primes in so many stages.
double hard_sieve_weight(double primes, double stages);

/// Where the lists of a slab's composites start: at most `lists`, each shorter than the last by the
/// same factor, and any more that the tags need.
ListFloors choose_floors(const Plan& plan, u32 lists);

/// A little over the bytes of the hard leaves' lists and rank tables, in any slab.
u64 hard_list_bytes(const Parameters& parameters, const Weight& weight, u32 composite_lists);

/// The same for the easy leaves and their tiles, with the EasyPrimes.
u64 easy_list_bytes(const Parameters& parameters, const Weight& weight);

/// For a slab of this width. None up to kMostZ is denser in primes than the first.
u64 most_primes_in(u64 width);

/// The bytes of one Part for each class, and of the RunningWeights of the primes in so many
/// numbers.
u64 part_bytes(const Weight& weight);
u64 running_bytes(const Weight& weight, u64 width);

/// A little over the stages of the hard leaves, in any slab.
u64 most_stages(const Parameters& parameters);

/// About how many times as long as the plain count a weight takes.
double relative_cost(const Weight& weight);

}  // namespace warpsieve::gourdon
