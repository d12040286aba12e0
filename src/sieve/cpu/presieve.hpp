#pragma once

#include <span>
#include <vector>

#include "math/patterns/roots.hpp"

namespace warpsieve::cpu {

/// Segments are pre-sieved, and so padded, in stripes of this many bytes.
inline constexpr u32 kStripeBytes = 512;

/// The multiples of one or more small primes, as bits. With P their product, P bytes hold the
/// pattern at each of its P phases, so a segment reads it in whole bytes.
class PatternTable {
 public:
  PatternTable(u32 period, std::span<const patterns::Multiples> multiples, u64 modulus);

  u32 period() const { return phase_finder_.value(); }

  /// A stripe can be read from any offset below period().
  const u8* bytes() const { return bytes_.data(); }

  /// Where the progression that starts at `first` finds its pattern.
  u32 offset_for(u64 first) const {
    const u32 hit = phase_finder_.first_hit(first);
    return hit == 0 ? 0 : period() - hit;
  }

  /// How far a stripe moves the offset, modulo period().
  u32 step() const { return step_; }

 private:
  SievingPrime phase_finder_;
  u32 step_;
  std::vector<u8> bytes_;
};

/// No pre-sieve has more tables.
inline constexpr u32 kMaxPatternTables = 256;

/// Tables for all primes up to `limit` that are not in the wheel.
std::vector<PatternTable> make_pattern_tables(u32 limit, u32 modulus);

}  // namespace warpsieve::cpu
