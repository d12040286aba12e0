// The smallest primes never touch memory: their multiples are bit patterns in registers.
#pragma once

#include <cuda_runtime.h>

#include "kernels/sieve/sieve.hpp"

namespace warpsieve::gpu {

/// The multiples of one prime in a thread's word of each successive row.
template <u32 Prime, u32 Modulus, u32 BitStride>
class Pattern {
 public:
  __device__ Pattern(u64 first_number, u32 word_start) {
    if constexpr (!kInWheel) {
      constexpr SievingPrime kPrime(Prime, Modulus * BitStride);
      // The error of this phase grows to 4·word_start < 2^23, well under the 2^32 / Prime allowed.
      constexpr u32 kPhasePerPosition = kPrime.phase(Modulus);
      const u32 phase = kPrime.phase(first_number) + word_start * kPhasePerPosition;
      constexpr u32 kComb = comb();
      bits_ = kComb << multiply_high(phase, Prime);
    }
  }

  /// This row's multiples. The next row's are the same bits, turned within their period.
  __device__ u32 next() {
    constexpr u32 kTurn = kRowLength / BitStride % Prime;
    const u32 bits = bits_;
    if constexpr (!kInWheel)
      bits_ = __funnelshift_r(bits << (32 - Prime), bits, 32 - Prime + kTurn);
    return bits;
  }

 private:
  static_assert(Prime <= kLargestPatternPrime, "a whole period must fit in a word");
  static constexpr bool kInWheel = Modulus % Prime == 0;

  static constexpr u32 comb() {
    u32 bits = 0;
    for (u32 bit = 0; bit < 32; bit += Prime) bits |= 1U << bit;
    return bits;
  }

  u32 bits_ = 0;
};

template <u32 Modulus, u32 BitStride, u32... Primes>
class Patterns : Pattern<Primes, Modulus, BitStride>... {
 public:
  __device__ Patterns(u64 first_number, u32 word_start)
      : Pattern<Primes, Modulus, BitStride>(first_number, word_start)... {}

  __device__ u32 next() { return (Pattern<Primes, Modulus, BitStride>::next() | ...); }
};

template <class Wheel, class Segment>
using SmallPrimePatterns =
    Patterns<Wheel::kModulus, Segment::kBitStride, 5, 7, 11, 13, 17, 19, 23, 29, 31>;

}  // namespace warpsieve::gpu
