#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "math/prime_bits.hpp"

namespace warpsieve {

/// What every fold reports of a run of words. All zeros stands for an empty run. The index of a
/// first bit is stored complemented, so that summaries merge by sums and maxima alone.
struct Summary {
  u64 primes = 0;
  u64 total = 0;
  u32 first_bit_complement = 0;
  u32 last_bit = 0;

  /// Words must come in ascending order.
  WARPSIEVE_PORTABLE void note_ends(u32 word, u64 bits) {
    if (bits == 0) return;
    if (first_bit_complement == 0) first_bit_complement = ~(64 * word + lowest_one(bits));
    last_bit = 64 * word + highest_one(bits);
  }
};

/// A fold's result for one piece of a job.
struct FoldResult {
  Range range;
  Summary summary;
  std::vector<u32> counters;
  std::vector<u32> first_bit_complements;  // for each counter, if the fold notes them

  /// The first and the last prime that have bits.
  std::optional<Range> ends() const {
    if (summary.primes == 0) return std::nullopt;
    const PrimeBits bits{range};
    return Range{bits.number_at(~summary.first_bit_complement), bits.number_at(summary.last_bit)};
  }

  u64 first_prime_of(u32 counter) const {
    return PrimeBits{range}.number_at(~first_bit_complements[counter]);
  }
};

// A sink's arguments are valid only during the call.
using BitSink = std::function<void(const PrimeBits&)>;
using FoldSink = std::function<void(const FoldResult&)>;
using NumberSink = std::function<void(std::span<const u64>)>;

/// Each piece is announced, and then gives its numbers in any number of calls.
struct SelectionSink {
  FoldSink pieces = [](const FoldResult& /*piece*/) {};
  NumberSink numbers;
  bool needs_ends = false;  // if not, a piece's result has only its range
};

}  // namespace warpsieve
