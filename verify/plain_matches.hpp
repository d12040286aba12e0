// The matches of a query by its definition. This shares no code with the pattern sieve.
#pragma once

#include <deque>

#include "algorithms/patterns/query.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::verify {

/// Gives the matches whose n lies in `starts`, in order.
class PlainMatches {
 public:
  PlainMatches(const Engine& oracle, const PatternQuery& query, Range starts);

  /// The members of the next match, which stays until it is dropped. Null after the last.
  const std::vector<u64>* peek();
  void drop() { found_.pop_front(); }

  /// Is called with the n that have been looked at.
  ProgressCallback progress;

 private:
  void search(Range block);
  void keep_primes(LinearForm form, std::vector<u64>& starts) const;

  const Engine& oracle_;
  const PatternQuery& query_;
  std::optional<Range> rest_;
  std::deque<std::vector<u64>> found_;
};

}  // namespace warpsieve::verify
