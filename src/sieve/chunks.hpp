// The loop that takes a range through a prepared sieve, a chunk at a time.
#pragma once

#include <optional>
#include <vector>

#include "sieve/bookmarks.hpp"
#include "sieve/engine.hpp"
#include "sieve/prime_source.hpp"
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

/// Returns a prefix of `remaining` that the next chunk must lie within. It may be empty.
using Limit = std::function<Range(Range remaining)>;

inline auto within(const Limit& limit) {
  return [&limit](Range rest) { return limit ? limit(rest) : rest; };
}

/// Calls `start` for each chunk, and awaits the results in order. Chunks of bits meet at the edges
/// of words, unless the limit cuts within one.
void for_each_chunk(PreparedSieve& sieve, const Stretch& stretch, Need need, const Limit& limit,
                    const std::function<Pending<void>(Range chunk)>& start);

/// The width of the chunks in which a sieve takes the upper half of a range.
double usual_chunk_width(const PreparedSieve& sieve, Range range);

/// Throws WrongResult if a chunk has no primes although it is wider than any gap.
void require_some_primes(Range chunk, u64 count);

// All of these throw WrongResult if a chunk was plainly lost, or came twice.
using CountSink = std::function<void(Range piece, u64 count)>;
void count_primes(PreparedSieve& sieve, const Stretch& stretch, const Limit& limit,
                  const CountSink& sink);
u64 count_primes(PreparedSieve& sieve, const Stretch& stretch);
void read_bits(PreparedSieve& sieve, const Stretch& stretch, const BitSink& sink);

// These prepare a sieve for the one call.
u64 count_primes(const Engine& engine, Range range, const ProgressCallback& progress = {});
void read_bits(const Engine& engine, const Stretch& stretch, const BitSink& sink);

/// Gives a range's bits to a caller that pulls them. It holds one chunk at a time.
class WordReader {
 public:
  /// The sieve must be prepared for the range's bits.
  WordReader(PreparedSieve& sieve, Range range) : sieve_(sieve), unread_(range) {}

  /// The next words, from one to `most`, or none at the end. They last until the next call.
  std::optional<PrimeBits> next(u64 most);

  /// Whether next() can answer without sieving.
  bool holds_words() const { return untaken_.has_value(); }

 private:
  void read_chunk();

  PreparedSieve& sieve_;
  std::optional<Range> unread_;
  std::optional<Range> untaken_;  // of the chunk that is held
  PrimeBits held_;
  std::vector<u64> words_;
};

}  // namespace warpsieve
