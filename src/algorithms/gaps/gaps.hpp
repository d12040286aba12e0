// The gaps between neighbouring primes that both lie in a range.
#pragma once

#include "algorithms/pairs.hpp"

namespace warpsieve {

struct GapClass {
  u64 gap = 0;
  u64 count = 0;
  u64 first_prime = 0;  // where such a gap first starts

  bool operator==(const GapClass&) const = default;
  void serialize(auto& archive) { archive(gap, count, first_prime); }
};

/// Each size that occurs, smallest first.
std::vector<GapClass> gap_histogram(const Scheduler& scheduler, Range range);

/// The sizes whose first gap is larger than all before it.
std::vector<GapClass> record_gaps(const std::vector<GapClass>& histogram);

/// Calls `visit(gap, first prime)` for each gap of at least `least`, in order.
void list_gaps(const Scheduler& scheduler, Range range, u64 least, const PairSink& visit);

}  // namespace warpsieve
