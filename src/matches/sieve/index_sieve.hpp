// The ways to find the indices at which all members of one pattern are prime.
#pragma once

#include "matches/matches.hpp"

namespace warpsieve::patterns {

/// A stretch holds the pattern's own indices, and a match is known by the window's.
class IndexSieve {
 public:
  IndexSieve() = default;
  IndexSieve(const IndexSieve&) = delete;
  IndexSieve& operator=(const IndexSieve&) = delete;
  virtual ~IndexSieve() = default;

  virtual void list(const Stretch& indices, const ListSink& sink) = 0;
  virtual u64 count(const Stretch& indices);

  /// Adds the matches, in any order, to the cells of a piece that holds them.
  virtual void reduce(const Stretch& indices, const AnyReducer& reducer, Range piece,
                      files::Bytes& cells);

  /// Says that the next calls will go through these indices.
  virtual void expect(Range /*indices*/) {}

  /// The fewest indices that it takes at full speed.
  virtual double chunk_width() const = 0;
};

/// A lookup serves the indices at which all members are above this.
inline constexpr u32 kLargestLookupWheelPrime = 7;

std::unique_ptr<IndexSieve> make_lookup(const Engine& engine, const Indexing& indexing,
                                        Range indices);

/// Tests the members at every index. It serves any indices, and suits few.
std::unique_ptr<IndexSieve> make_tester(const Engine& engine, const Indexing& indexing);

/// For a CPU engine. It is infinite unless the members can share one sieve.
double lookup_seconds(const Engine& cpu, const Members& members, Range indices, Usage usage);

/// The quickest way for an engine, which must outlive it.
struct IndexPlan {
  Indexing indexing;
  Usage usage;
  std::string name;
  double seconds = 0;
  u64 depth = 0;  // it serves the indices at which all members are above this
  std::function<std::unique_ptr<IndexSieve>(Range indices)> start;
};

IndexPlan plan_indices(const Engine& engine, const Indexing& indexing, Usage usage);

/// Takes a plan for each of the window's patterns that can match.
std::unique_ptr<Matches> start_sieved_matches(const Engine& engine, const Window& window,
                                              const std::vector<IndexPlan>& plans);

}  // namespace warpsieve::patterns
