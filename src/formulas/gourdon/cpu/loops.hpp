// The inner loops of the leaves, compiled for each instruction set.
#pragma once

#include <span>
#include <vector>

#include "formulas/gourdon/leaf_sum.hpp"
#include "formulas/gourdon/math/easy_leaves.hpp"
#include "formulas/gourdon/plan.hpp"
#include "math/prime_bits.hpp"
#include "math/seed_primes.hpp"
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::gourdon {

/// One segment of the easy leaves.
struct EasySegment {
  Interval interval;
  std::span<const u64> crossed_off;  // a bit for each odd number
  std::span<const EasyPrime> easy_primes;
  NumberList primes;
  u64 most_narrow_divisor;
};

struct SegmentSum {
  u64 sum = 0;
  u64 count = 0;
  u64 weight = 0;
};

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

/// What all tasks of the hard leaves read.
struct HardInput {
  const Plan& plan;
  Tables lists;
  NumberList cofactors;  // of the primes that have no stage
  std::span<const HardPrime> primes;
  const PrimePatterns& patterns;
  u32 segment_width;
  u64 most_narrow_divisor;
};

struct LeafLoops {
  /// Up to here, a prime is crossed off by a pattern and all survivors are counted anew.
  u32 pattern_limit;

  SegmentSum (*sum_easy_leaves)(const EasySegment& segment);
  LeafSum (*sum_hard_leaves)(const HardInput& input, u64 low, u64 high);
};

LeafLoops loops_for(cpu::InstructionSet instructions);

extern const LeafLoops kPortableLoops;

}  // namespace warpsieve::gourdon
