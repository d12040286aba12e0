#pragma once

#include <array>
#include <cmath>
#include <initializer_list>

#include "math/bits.hpp"
#include "math/estimates.hpp"

namespace warpsieve {

/// Which odd numbers one of a few primes divides: a bit table as long as their product.
template <u32... Primes>
class MultiplesTable {
 public:
  /// Bit p of `wanted` says whether the prime p counts.
  constexpr explicit MultiplesTable(u64 wanted = kMaxU64) {
    for (const u32 prime : {Primes...}) {
      if ((wanted >> prime & 1) == 0) continue;
      for (u32 half = prime / 2; half < 32 * kWords; half += prime) {
        words_[half / 32] |= 1U << half % 32;
      }
    }
  }

  static constexpr u32 kPeriod = (Primes * ...);

  /// Bit j is set if one of the primes divides 2·(half + j) + 1.
  WARPSIEVE_PORTABLE u32 window(u32 half) const {
    const u32 bit = half % kPeriod;
    return shift_pair(words_[bit / 32], words_[bit / 32 + 1], bit);
  }

 private:
  static constexpr u32 kWords = kPeriod / 32 + 2;  // past the period, so a window never wraps

  std::array<u32, kWords> words_{};
};

/// A large prime p need not cross off p·m when m has a small factor, since that factor does it.
/// This filter finds the cofactors m that are free of primes up to 47, 32 odd ones at a time.
class CofactorFilter {
  using To13 = MultiplesTable<3, 5, 7, 11, 13>;
  using To23 = MultiplesTable<17, 19, 23>;
  using To37 = MultiplesTable<29, 31, 37>;
  using To47 = MultiplesTable<41, 43, 47>;

 public:
  constexpr CofactorFilter() : CofactorFilter(kMaxU64) {}

  /// Bit p of `wanted` says whether the prime p counts.
  constexpr explicit CofactorFilter(u64 wanted)
      : to_13_(wanted), to_23_(wanted), to_37_(wanted), to_47_(wanted) {}

  /// About how many passing multiples the primes from `least` to `greatest` have in `width`
  /// numbers.
  static double expected_hits(double width, u32 least, u32 greatest) {
    constexpr double kDensity = 0.13871;  // the product of 1 - 1/p up to 47
    return width * kDensity * sum_of_reciprocals(least, greatest);
  }

  /// An odd cofactor, kept as its position in each table.
  class Place {
   public:
    Place() = default;
    constexpr explicit Place(u64 cofactor) {
      const u64 half = cofactor / 2;
      to_23_ = to_47_ = static_cast<u32>(half);
      if (half < u64{3} << 30) return;
      to_23_ = static_cast<u32>(half % (u64{To13::kPeriod} * To23::kPeriod));
      to_47_ = static_cast<u32>(half % (u64{To37::kPeriod} * To47::kPeriod));
    }

    /// The cofactor that is up to 2^30 odd numbers further on.
    constexpr Place after(u32 odd_numbers) const {
      Place later = *this;
      later.to_23_ += odd_numbers;
      later.to_47_ += odd_numbers;
      return later;
    }

   private:
    friend class CofactorFilter;
    u32 to_23_ = 0;
    u32 to_47_ = 0;
  };

  /// Bit j is set if the j-th odd number from the place passes.
  WARPSIEVE_PORTABLE u32 passing(Place place) const {
    return ~(to_13_.window(place.to_23_) | to_23_.window(place.to_23_) |
             to_37_.window(place.to_47_) | to_47_.window(place.to_47_));
  }

 private:
  To13 to_13_;
  To23 to_23_;
  To37 to_37_;
  To47 to_47_;
};

}  // namespace warpsieve
