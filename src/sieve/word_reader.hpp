#pragma once

#include <optional>
#include <vector>

#include "sieve/prime_source.hpp"

namespace warpsieve {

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
