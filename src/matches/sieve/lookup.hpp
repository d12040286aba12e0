// Finds matches by asking an engine's source of primes about each member. A table and the reference
// have no other way. For a short pattern far out, the CPU's complete sieve makes it the quickest.
#pragma once

#include "matches/sieve/index_sieve.hpp"

namespace warpsieve::patterns {

/// A lookup serves the indices at which all members are above this.
inline constexpr u32 kLargestLookupWheelPrime = 7;

std::unique_ptr<IndexSieve> make_lookup(const Engine& engine, const Indexing& indexing,
                                        Range indices);

/// Tests the members at every index. It serves any indices, and suits few.
std::unique_ptr<IndexSieve> make_tester(const Engine& engine, const Indexing& indexing);

/// For a CPU engine. It is infinite unless the members can share one sieve.
double lookup_seconds(const Engine& cpu, const Members& members, Range indices, Usage usage);

}  // namespace warpsieve::patterns
