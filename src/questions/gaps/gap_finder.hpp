#pragma once

#include "questions/gaps/suspects.hpp"

namespace warpsieve::gaps {

struct GapEnds {
  u128 prime = 0;
  u128 next = 0;

  u64 size() const { return static_cast<u64>(next - prime); }
  bool operator==(const GapEnds&) const = default;
  void serialize(auto& archive) { archive(prime, next); }
};

/// The gaps of at least `least` that start in a window of primes, and end by `last`.
struct GapQuery {
  Selection window;
  Range indices;
  u64 least = 0;
  u128 last = 0;
};

struct GapFinder {
  /// Gives the gaps that start in a stretch of the indices, in order.
  std::function<void(const Stretch&, const std::function<void(std::span<const GapEnds>)>&)> find;
  double chunk_width = 1;
};

/// The quickest way for an engine, which must outlive the result.
GapFinder make_finder(const Engine& engine, const GapQuery& query);

/// The two ways: from all primes, or from the suspects of a search.
GapFinder make_complete_finder(const Engine& engine, const GapQuery& query);
GapFinder make_quick_finder(const Engine& engine, const GapQuery& query, const SearchPlan& plan);

/// About how long the quickest way takes on a CPU or GPU engine.
double estimated_seconds(const Engine& engine, const GapQuery& query);

/// The first prime above a number, in steps of `step`, unless that is above `last`.
std::optional<u128> next_prime(u128 number, u128 last, u64 step = 1);

}  // namespace warpsieve::gaps
