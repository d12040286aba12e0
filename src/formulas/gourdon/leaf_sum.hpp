#pragma once

#include <vector>

#include "math/integers.hpp"

namespace warpsieve::gourdon {

/// The leaves of a stretch of a sieve. Each leaf counts survivors from 0 on, but the stretch knows
/// only its own. So it also says how often it wants those before it, for each stage of the sieve.
struct LeafSum {
  i128 sum = 0;
  std::vector<u64> counts;  // the survivors of each stage that later stretches may want
  std::vector<i64> weights;

  /// Takes in the stretch that follows.
  void append(const LeafSum& next) {
    sum += next.sum;
    weights.resize(std::max(weights.size(), next.weights.size()));
    for (std::size_t stage = 0; stage < next.weights.size(); ++stage) {
      if (stage < counts.size()) sum += i128{next.weights[stage]} * counts[stage];
      weights[stage] += next.weights[stage];
    }
    counts.resize(next.counts.size());
    for (std::size_t stage = 0; stage < counts.size(); ++stage) counts[stage] += next.counts[stage];
  }

  bool operator==(const LeafSum&) const = default;
  void serialize(auto& archive) { archive(sum, counts, weights); }
};

}  // namespace warpsieve::gourdon
