// The matches of a query by its definition. This shares no code with the pattern sieve.
#pragma once

#include <deque>

#include "matches/selection.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::verify {

/// Gives the matches whose n lies in `starts`, in order.
class PlainMatches {
 public:
  PlainMatches(const Engine& oracle, const Selection& query, WideRange starts);

  /// The members of the next match, which stays until it is dropped. Null after the last.
  const std::vector<u128>* peek();
  void drop() { found_.pop_front(); }

  /// Is called with the n that have been looked at.
  std::function<void(WideRange)> progress;

 private:
  void search(WideRange block);
  void keep_primes(LinearForm form, std::vector<u128>& starts) const;

  const Engine& oracle_;
  const Selection& query_;
  std::optional<WideRange> rest_;
  std::deque<std::vector<u128>> found_;
};

}  // namespace warpsieve::verify
