// A large prime need not cross off an index at which a small prime divides any member. Its roots
// are r, r + p, r + 2p, ..., and r + k·p is a small prime's root s when k ≡ (s - r)/p. So each
// member rules out one shifted copy of the same pattern of k.
#pragma once

#include "math/cofactor_filter.hpp"

namespace warpsieve::patterns {

/// The small primes come in three groups, each with a table as long as its product.
class RootFilter {
  using To13 = MultiplesTable<3, 5, 7, 11, 13>;
  using To23 = MultiplesTable<17, 19, 23>;
  using To37 = MultiplesTable<29, 31, 37>;

 public:
  static constexpr u32 kLargestPrime = 37;

  /// A number modulo each of the periods.
  using Residues = std::array<u32, 3>;
  static constexpr Residues periods() { return {To13::kPeriod, To23::kPeriod, To37::kPeriod}; }

  /// Bit p of `primes` says whether the prime p has a root.
  explicit RootFilter(u64 primes) : to_13_(primes), to_23_(primes), to_37_(primes) {}

  /// Where the root r lies in one member's pattern. The arguments hold -s and 1/p.
  template <class Word>
  static constexpr Residues place(Word root, const Residues& negated, const Residues& inverses) {
    Residues places{};
    for (u32 i = 0; i < places.size(); ++i) {
      const u32 period = periods()[i];
      // A table has its multiples from the middle of the period on.
      places[i] = (static_cast<u32>(root % period) + negated[i]) * inverses[i] + period / 2;
    }
    return places;
  }

  /// For each period, the powers of 2^14 over a member's stride.
  static constexpr u32 kDigitBits = 14;
  using DigitWeights = std::array<Residues, 5>;

  /// The same place for a lone member, from its cofactor at the root, which has so many digits.
  template <u32 Digits>
  static constexpr Residues place(u64 cofactor, const DigitWeights& weights) {
    Residues places = periods();
    for (u32& place : places) place /= 2;
    for (u32 digit = 0; digit < Digits; ++digit) {
      const u32 value = static_cast<u32>(cofactor >> digit * kDigitBits) % (1U << kDigitBits);
      for (u32 i = 0; i < places.size(); ++i) places[i] += value * weights[digit][i];
    }
    return places;
  }

  /// Bit j is set if the j-th root from the place is ruled out. A place may grow by 2^30.
  WARPSIEVE_PORTABLE u32 ruled_out(const Residues& place) const {
    return to_13_.window(place[0]) | to_23_.window(place[1]) | to_37_.window(place[2]);
  }

 private:
  To13 to_13_;
  To23 to_23_;
  To37 to_37_;
};

}  // namespace warpsieve::patterns
