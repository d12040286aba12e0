#pragma once

#include <vector>

#include "math/prime_bits.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::gourdon {

/// For each prime from 7 to a limit, the bytes of a wheel of 30 with its multiples cleared.
class PrimePatterns {
 public:
  /// So many bytes can be read from any offset below the period.
  static constexpr u32 kStripeBytes = 256;

  struct Pattern {
    u32 period;  // a multiple of the prime, and at least a stripe
    std::vector<u8> bytes;
  };

  explicit PrimePatterns(u32 limit) {
    for (const u32 prime : seed_primes({7, std::max(limit, 19U)})) {
      const u32 period = round_up(kStripeBytes, prime);
      std::vector<u8> bytes(period + kStripeBytes, 0xff);
      for (u32 turn = 0; turn < 8; ++turn) {
        const u32 bit = prime * offset_of_bit(turn) * 4 / 15;
        for (u32 byte = bit / 8; byte < bytes.size(); byte += prime)
          bytes[byte] &= ~(1U << bit % 8);
      }
      patterns_.push_back({period, std::move(bytes)});
    }
  }

  /// Both go by a prime's index, which is 3 for 7.
  bool has(u32 index) const { return index - kPrimesWithoutBits.size() < patterns_.size(); }
  const Pattern& of(u32 index) const { return patterns_[index - kPrimesWithoutBits.size()]; }

 private:
  std::vector<Pattern> patterns_;
};

}  // namespace warpsieve::gourdon
