#pragma once

#include <vector>

#include "math/seed_primes.hpp"
#include "sieve/prime_source.hpp"

namespace warpsieve {

/// The bits of a chunk that ends by kSeedLimit.
inline void give_seed_bits(Range chunk, const BitSink& sink) {
  static const std::vector<u64> all = [] {
    std::vector<u64> words(words_covering({0, kSeedLimit}));
    for (const u32 prime : seed_primes({7, kSeedLimit}))
      words[prime / kWordWidth] |= u64{1} << first_bit_from(prime % kWordWidth);
    return words;
  }();
  const u64* const first = &all[chunk.start / kWordWidth];
  std::vector<u64> words(first, first + words_covering(chunk));
  clear_outside(chunk, words.data());
  sink({chunk, words.data()});
}

}  // namespace warpsieve
