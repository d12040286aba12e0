// The smallest primes are never marked one by one: their multiples are bit patterns in registers.
#pragma once

#include <array>

#include "kernels/sieve/segments.cuh"

namespace warpsieve::gpu {

/// The multiples of one prime in a thread's word of each successive row.
template <u32 Prime, u32 Modulus, class Segment>
class Pattern {
 public:
  /// The number is that of the lowest bit in the first row.
  __device__ explicit Pattern(u64 first_number) {
    if constexpr (kIsUsed) {
      constexpr SievingPrime kPrime(Prime, Modulus * Segment::kBitStride);
      // Phases add. Each limb errs by under 2^24, and the sum may err by 2^32 / Prime.
      static_assert(Prime < 100);
      constexpr std::array<u32, 3> kPhases{kPrime.phase(1), kPrime.phase(1U << 22),
                                           kPrime.phase(u64{1} << 44)};
      constexpr u32 kComb = comb();
      const auto limb = [&](u32 i) {
        return static_cast<u32>(first_number >> 22 * i) % (1U << 22);
      };
      const u32 first_bit =
          multiply_high(limb(0) * kPhases[0] + limb(1) * kPhases[1] + limb(2) * kPhases[2], Prime);
#pragma unroll
      for (u32 i = 0; i < words_.size(); ++i) {
        const u32 behind = first_bit - 32 * i % Prime;
        words_[i] = __funnelshift_lc(0, kComb, i == 0 ? first_bit : min(behind, behind + Prime));
      }
    }
  }

  /// Every row's bits are a window on the same sequence. For a constant row that is one shift.
  __device__ u32 in_row(u32 row) const { return kIsUsed ? window(row * kRowBits) : 0; }

  /// Makes a later row the first.
  __device__ void skip(u32 rows) {
    if (!kIsUsed) return;
    const Pattern old = *this;
#pragma unroll
    for (u32 i = 0; i < words_.size(); ++i) words_[i] = old.window(rows * kRowBits + 32 * i);
  }

 private:
  static constexpr u32 kRowBits = kRowLength / Segment::kBitStride;
  static constexpr bool kIsUsed =
      Modulus % Prime != 0 && Prime <= largest_pattern_prime(Segment::kPositionsPerByte);

  static constexpr u32 comb() {
    u32 bits = 0;
    for (u32 bit = 0; bit < 32; bit += Prime) bits |= 1U << bit;
    return bits;
  }

  __device__ u32 window(u32 first_bit) const {
    const u32 start = first_bit % Prime;
    return __funnelshift_r(words_[start / 32], words_[start / 32 + 1], start);
  }

  std::array<u32, Prime / 32 + 2> words_{};
};

template <u32 Modulus, class Segment, u32... Primes>
class Patterns : Pattern<Primes, Modulus, Segment>... {
 public:
  __device__ explicit Patterns(u64 first_number)
      : Pattern<Primes, Modulus, Segment>(first_number)... {}

  __device__ u32 in_row(u32 row) const {
    return (Pattern<Primes, Modulus, Segment>::in_row(row) | ...);
  }

  __device__ void skip(u32 rows) { (Pattern<Primes, Modulus, Segment>::skip(rows), ...); }
};

template <class Wheel, class Segment>
using SmallPrimePatterns = Patterns<Wheel::kModulus, Segment, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37,
                                    41, 43, 47, 53, 59, 61, 67, 71, 73>;

/// Marks whole words. This is mostly arithmetic, so it runs beside the other phases.
template <class Wheel>
__device__ void mark_patterns(const Target<BitSegment>& target, u32* tickets) {
  constexpr u32 kRowsAtOnce = 8;
  const u32 words = target.length / 32;
  // Each ticket sets its patterns up afresh, so a long segment has only a dozen.
  const u32 ticket_words = round_up(max(words / 12, 64 * kWarpSize), kRowsAtOnce * kWarpSize);
  const u32 spare = target.segment.address() + 4 * (words + lane_index());
  for (u32 first; (first = warp_take_ticket(tickets) * ticket_words) < words;) {
    SmallPrimePatterns<Wheel, BitSegment> patterns(
        target.template first_number_of<Wheel>(first + lane_index()));
    const u32 end = min(first + ticket_words, words);
#pragma unroll 1
    for (; first < end; first += kRowsAtOnce * kWarpSize, patterns.skip(kRowsAtOnce)) {
      const u32 address = target.segment.address() + 4 * (first + lane_index());
#pragma unroll
      for (u32 row = 0; row < kRowsAtOnce; ++row)
        shared_or(min(address + 4 * kWarpSize * row, spare), patterns.in_row(row));
    }
  }
}

/// Bytes cannot be marked a word at a time, so theirs are merged in as the segment is read.
template <class Wheel>
__device__ void mark_patterns(const Target<ByteSegment>& /*target*/, u32* /*tickets*/) {}

}  // namespace warpsieve::gpu
