#pragma once

#include <algorithm>

#include "algorithms/gaps/gaps.hpp"

namespace warpsieve {

/// The gaps within a stretch, and its first and last prime, which are 0 if it has none.
struct GapHistogram {
  std::vector<GapClass> classes;
  Range ends;

  /// Gaps must come in the order of their first primes.
  void add(const GapClass& more) {
    const auto own = std::ranges::lower_bound(classes, more.gap, {}, &GapClass::gap);
    if (own != classes.end() && own->gap == more.gap) {
      own->count += more.count;
    } else {
      classes.insert(own, more);
    }
  }

  /// Appends the next stretch.
  GapHistogram& operator+=(const GapHistogram& next) {
    if (next.ends.start == 0) return *this;
    if (ends.stop != 0) add({next.ends.start - ends.stop, 1, ends.stop});
    for (const GapClass& more : next.classes) add(more);
    ends = {ends.start != 0 ? ends.start : next.ends.start, next.ends.stop};
    return *this;
  }

  void serialize(auto& archive) { archive(classes, ends); }
};

}  // namespace warpsieve
