// Adds up matches as they are found, in any order, so that they need not be listed.
#pragma once

#include <span>

#include "matches/indexing.hpp"
#include "math/patterns/bins.hpp"
#include "math/wide_sum.hpp"
#include "warpsieve/sums.hpp"

namespace warpsieve::patterns {

/// A match adds the terms of its members to the total of its bin. A member that is repeated counts
/// again. With no summand, a match adds 1.
struct Tally {
  std::optional<Summand> summand;
  Bins bins;
  std::span<WideSum> totals;

  /// Takes whole matches of `size` members, whose first member is their n.
  void add_listed(std::span<const u64> members, u32 size) const;
};

/// The same for the indices of one pattern's matches.
struct IndexTally : Tally {
  const Members& members;

  struct Share {
    u64 bin;
    WideSum sum;
  };

  /// What some matches add. It leaves the totals alone, so threads can call it at once.
  std::vector<Share> shares_of(std::span<const u64> indices) const;
  void add(std::span<const Share> shares) const;
};

}  // namespace warpsieve::patterns
