#pragma once

#include <vector>

#include "math/folds/fold_result.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve {

/// The bits of a chunk that ends by kSeedLimit.
inline void give_seed_bits(Range chunk, const BitSink& sink) {
  std::vector<u64> words(words_covering(chunk));
  for (const u32 prime :
       seed_primes({std::max<u64>(chunk.start, 7), std::max<u64>(chunk.stop, 6)})) {
    words[prime / kWordWidth - chunk.start / kWordWidth] |= u64{1}
                                                            << first_bit_from(prime % kWordWidth);
  }
  sink({chunk, words.data()});
}

}  // namespace warpsieve
