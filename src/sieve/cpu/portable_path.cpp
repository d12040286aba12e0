#include "sieve/cpu/vector_loops.hpp"

namespace warpsieve::cpu {

const VectorPath kPortablePath{"portable",        InstructionSet::kPortable, 151,
                               presieve_loop<16>, mark_medium_loop,          mark_sparse_loop,
                               mark_roots_loop,   count_bits_loop,           write_primes_loop};

namespace {

const VectorPath& best_path() {
  static const VectorPath path = available_paths().front();
  return path;
}

}  // namespace

u64 count_bits(const PrimeBits& bits) { return best_path().count_bits({bits.words, bits.size()}); }

// The vector loop writes past its last prime, where another thread's may belong.
u64* write_primes(const PrimeBits& bits, u64* out) {
  constexpr u32 kBatchWords = 64;  // whose primes stay in the L1 cache
  std::array<u64, 64 * kBatchWords + VectorPath::kSparePrimes> batch;
  for (u32 word = 0; word < bits.size(); word += kBatchWords) {
    u64* const end = best_path().write_primes(words_of(bits, word, kBatchWords), batch.data());
    out = std::copy(batch.data(), end, out);
  }
  return out;
}

}  // namespace warpsieve::cpu
