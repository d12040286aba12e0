// The gaps between neighbouring primes that both lie in a range.
#pragma once

#include "algorithms/pairs.hpp"

namespace warpsieve {

struct GapClass {
  u64 gap = 0;
  u64 count = 0;
  u64 first_prime = 0;  // where such a gap first starts

  bool operator==(const GapClass&) const = default;
  void keep(files::Archive& archive) { archive(gap, count, first_prime); }
};

/// Each size that occurs, smallest first.
std::vector<GapClass> gap_histogram(const Crew& crew, const Job& job);

/// The sizes whose first gap is larger than all before it.
std::vector<GapClass> record_gaps(const std::vector<GapClass>& histogram);

/// Calls `visit(gap, first prime)` for each gap of at least `least`, in order.
void list_gaps(const Crew& crew, const Job& job, u64 least, const PairSink& visit);

}  // namespace warpsieve
