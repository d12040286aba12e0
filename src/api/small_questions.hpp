// Questions so small that planning a sieve would take longer than answering them.
#pragma once

#include <optional>

#include "math/range.hpp"
#include "questions/nth/nth.hpp"

namespace warpsieve {

bool is_prime_of_any_size(u128 number);

/// A plain sieve serves ranges so short and low that setting up an engine's takes longer.
inline constexpr u32 kMostShortWidth = 2048;

constexpr bool is_short(WideRange range) {
  return range.stop <= kMaxU32 && range.stop - range.start < kMostShortWidth;
}

/// Writes the primes of a short range, and returns their end. It needs room for kMostShortWidth.
u64* write_short_primes(Range range, u64* out);

/// These two need no engine. Neither has a result for a larger question.
std::optional<u64> count_if_small(WideRange range);
std::optional<u128> nth_if_small(const NthQuery& query);

/// For a range that at most kMostNarrowWords cover.
inline constexpr u64 kMostNarrowWords = 64;
void list_narrow(const Engine& engine, Range range, const NumberSink& sink);

/// The bits of a whole range, which are kept in `words`.
PrimeBits keep_bits(const Engine& engine, Range range, std::vector<u64>& words);

/// Sieves once, a little past the likeliest place. It has no result if that falls short.
std::optional<u64> nth_if_near(const Engine& engine, const NthQuery& query);

}  // namespace warpsieve
