// The loop that takes a range through a prepared sieve, a chunk at a time.
#pragma once

#include "sieve/bookmarks.hpp"
#include "sieve/engine.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve {

/// The largest gap between primes below 2^64 is well under this.
inline constexpr u32 kBeyondAnyGap = 4096;

/// A range to sieve, and whom to tell of each finished chunk.
struct Stretch {
  Range range;
  ProgressCallback progress;
  Bookmarker* bookmarker = nullptr;
};

/// How a range is cut, beyond what the sieve asks for.
struct Chunking {
  Need need = Need::kBits;
  /// Returns a prefix of `remaining` that the next chunk must lie within.
  std::function<Range(Range remaining)> limit;
};

/// Calls `start` for each chunk, and awaits the results in order. Chunks of bits meet at the edges
/// of words.
void for_each_chunk(PreparedSieve& sieve, const Stretch& stretch, const Chunking& chunking,
                    const std::function<Pending<void>(Range chunk)>& start);

/// Throws WrongResult if a chunk has no primes although it is wider than any gap.
void require_some_primes(Range chunk, u64 count);

// All of these throw WrongResult if a chunk was plainly lost, or came twice.
Pending<u64> start_count(PreparedSieve& sieve, Range chunk);
Pending<void> start_fold(PreparedSieve& sieve, Range chunk, const Fold& fold, const FoldSink& sink);

u64 count_primes(PreparedSieve& sieve, const Stretch& stretch);
void read_bits(PreparedSieve& sieve, const Stretch& stretch, const BitSink& sink);
void fold_primes(PreparedSieve& sieve, const Stretch& stretch, const Fold& fold,
                 const FoldSink& sink);
void select_primes(PreparedSieve& sieve, const Stretch& stretch, const Selector& selector,
                   const SelectionSink& sink);

// These prepare a sieve for the one call.
u64 count_primes(const Engine& engine, Range range, const ProgressCallback& progress = {});
void read_bits(const Engine& engine, const Stretch& stretch, const BitSink& sink);

}  // namespace warpsieve
