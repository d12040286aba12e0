#pragma once

#include <algorithm>

#include "questions/gaps/gaps.hpp"

namespace warpsieve {

/// The gaps within a stretch, and its first and last prime, which are 0 if it has none.
template <class Number>
struct GapHistogramOf {
  using Class = GapClassOf<Number>;

  std::vector<Class> classes;
  Number first = 0;
  Number last = 0;

  /// Gaps must come in the order of their first primes.
  void add(const Class& more) {
    const auto own = std::ranges::lower_bound(classes, more.gap, {}, &Class::gap);
    if (own != classes.end() && own->gap == more.gap) {
      own->count += more.count;
    } else {
      classes.insert(own, more);
    }
  }

  /// Appends the next stretch.
  GapHistogramOf& operator+=(const GapHistogramOf& next) {
    if (next.first == 0) return *this;
    if (last != 0) add({next.first - last, 1, last});
    for (const Class& more : next.classes) add(more);
    if (first == 0) first = next.first;
    last = next.last;
    return *this;
  }

  void serialize(auto& archive) { archive(classes, first, last); }
};
using GapHistogram = GapHistogramOf<u64>;

}  // namespace warpsieve
