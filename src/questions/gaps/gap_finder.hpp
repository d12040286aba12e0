// Large gaps among all primes. A work unit finds all that start in it, as tests soon reach the end
// of its last. So it may search for them, and need not find every prime.
#pragma once

#include "questions/gaps/reader.hpp"
#include "questions/gaps/suspects.hpp"

namespace warpsieve::gaps {

/// The gaps of at least `least` that start in a window of primes, and end by `last`.
struct GapQuery {
  Window window;
  u64 least = 0;
  u128 last = 0;

  GapQuery within(Range indices) const { return {window.within(indices), least, last}; }
};

struct GapFinder {
  /// Gives the gaps that start in a stretch of the indices, in order.
  std::function<void(const Stretch&, const GapSink&)> find;
  double chunk_width = 1;
  std::string plan;
  double chunk_seconds = 0;
};

/// The two ways: from all primes, or from the suspects of a search. The engine must outlive them.
GapFinder make_complete_finder(const Engine& engine, const GapQuery& query);
GapFinder make_quick_finder(const Engine& engine, const GapQuery& query, const SearchPlan& plan);

/// Calls `visit(gap, first prime)` in order, for each gap of at least the filter's size, but for
/// some of too little merit.
void search_gaps(const Scheduler& scheduler, WideRange range, GapFilter filter,
                 const PairSink& visit);

/// Calls `visit(gap, first prime)` for each record, as soon as it is found.
void search_records(const Scheduler& scheduler, WideRange range, const PairSink& visit);

}  // namespace warpsieve::gaps
