// Reads the k-tuplets that lie wholly in a stretch off the bits of its primes, for k up to 6.
// A 1-tuplet is a prime.
#pragma once

#include "matches/boundary_pairs.hpp"
#include "sieve/chunks.hpp"

namespace warpsieve {

/// What a CPU thread needs for each number to fold its bits into one kind of tuplet.
inline constexpr double kNanosecondsToFold = 0.01;
/// What a whole GPU needs for the same, beyond counting the primes.
inline constexpr double kGpuNanosecondsToFold = 5e-5;

/// Takes the results of its fold for all pieces of a range, in order.
class TupletCounter {
 public:
  TupletCounter(Range range, u32 k);
  TupletCounter(const TupletCounter&) = delete;
  TupletCounter& operator=(const TupletCounter&) = delete;

  CountTuplets fold() const { return {{}, {k_}}; }
  void add(const FoldResult& piece);
  u64 count() const { return count_; }

 private:
  u32 k_;
  u64 count_;
  BoundaryPairs boundaries_;
};

u64 fold_tuplets(PreparedSieve& sieve, const Stretch& stretch, u32 k);

/// Gives the sink whole tuplets, member by member.
void select_tuplets(PreparedSieve& sieve, const Stretch& stretch, u32 k, const NumberSink& sink);

}  // namespace warpsieve
