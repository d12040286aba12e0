// The ways to find the indices at which all members of one pattern are prime.
#pragma once

#include "matches/indexing.hpp"
#include "matches/sieve/tally.hpp"
#include "sieve/chunks.hpp"

namespace warpsieve::patterns {

/// What will be asked, so that the plan can suit it.
struct Usage {
  bool lists = false;
  /// No call asks about more numbers than this.
  double widest_stretch = 0x1p64;
  /// This many sieves share the engine's memory.
  u32 sieves = 1;
  /// If this is not 0, a chunk's bits are kept in so many bytes, and the sieve is complete if it
  /// can be.
  u64 plane_bytes = 0;
  /// A sum needs the matches, but not in order.
  bool sums = false;
  /// The sum has many bins.
  bool has_bins = false;
};

class IndexSieve {
 public:
  IndexSieve() = default;
  IndexSieve(const IndexSieve&) = delete;
  IndexSieve& operator=(const IndexSieve&) = delete;
  virtual ~IndexSieve() = default;

  /// Gives the indices in ascending order, in batches of a bounded size.
  virtual void list(const Stretch& indices, const NumberSink& sink) = 0;

  virtual u64 count(const Stretch& indices) {
    u64 total = 0;
    list(indices, [&](std::span<const u64> found) { total += found.size(); });
    return total;
  }

  virtual void add_to(const IndexTally& tally, const Stretch& indices) {
    list(indices, [&](std::span<const u64> found) { tally.add(tally.shares_of(found)); });
  }

  /// The fewest indices that it takes at full speed.
  virtual double chunk_width() const = 0;
};

/// The quickest way for an engine, which must outlive the result. `usage` counts indices.
std::unique_ptr<IndexSieve> make_index_sieve(const Engine& engine, const Members& members,
                                             Range indices, Usage usage);

/// About how long that takes on a CPU or GPU engine.
double estimated_seconds(const Engine& engine, const Members& members, Range indices, Usage usage);

}  // namespace warpsieve::patterns
