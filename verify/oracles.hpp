// The two independent sources of truth, as engines.
#pragma once

#include "sieve/chunks.hpp"

namespace warpsieve::verify {

/// The plain sieve of reference_sieve.hpp.
Engine make_reference_engine(u32 threads, std::optional<u64> memory_cap = {});

/// Asks GMP about every number.
Engine make_gmp_engine(u32 threads);

/// The one that should end first on some numbers. The reference takes as many of the threads as
/// the cap allows, and is left out if its sieving primes alone would not fit.
Engine make_oracle(WideRange numbers, u32 threads, std::optional<u64> memory_cap);

/// GMP's Baillie-PSW test, which no composite below 2^64 passes.
bool is_prime_by_gmp(u128 number);

/// How many numbers of a short range pass it.
u64 count_by_gmp(WideRange range, u32 threads);

/// Visits an oracle's primes in a stretch, in order.
void for_each_prime_of(const Engine& oracle, const Stretch& stretch, const auto& visit) {
  for (const u64 prime : {2, 3, 5}) {
    if (stretch.range.contains(prime)) visit(prime);
  }
  read_bits(oracle, stretch, [&](const PrimeBits& bits) {
    for (u32 word = 0; word < bits.size(); ++word)
      for_each_one(bits.words[word], [&](u32 bit) { visit(bits.number_at(word, bit)); });
  });
}

}  // namespace warpsieve::verify
