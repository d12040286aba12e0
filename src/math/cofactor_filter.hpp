#pragma once

#include <array>
#include <cmath>
#include <initializer_list>

#include "math/integers.hpp"

namespace warpsieve {

/// Which odd numbers one of a few primes divides: a bit table as long as their product.
template <u32... Primes>
class MultiplesTable {
 public:
  constexpr MultiplesTable() {
    for (const u32 prime : {Primes...}) {
      for (u32 half = prime / 2; half < 32 * kWords; half += prime) {
        words_[half / 32] |= 1U << half % 32;
      }
    }
  }

  /// Bit j is set if one of the primes divides 2·(half + j) + 1.
  constexpr u32 window(u64 half) const {
    const auto bit = static_cast<u32>(half % kPeriod);
    return static_cast<u32>((u64{words_[bit / 32 + 1]} << 32 | words_[bit / 32]) >> bit % 32);
  }

 private:
  static constexpr u32 kPeriod = (Primes * ...);
  static constexpr u32 kWords = kPeriod / 32 + 2;  // past the period, so a window never wraps

  std::array<u32, kWords> words_{};
};

/// A large prime p need not cross off p·m when m has a small factor, since that factor does it.
/// This filter finds the cofactors m that are free of primes up to 47, 32 odd ones at a time.
class CofactorFilter {
 public:
  static constexpr u32 kLargestPrime = 47;

  /// About how many passing multiples the primes from `least` to `greatest` have in `width`
  /// numbers.
  static double expected_hits(double width, u32 least, u32 greatest) {
    constexpr double kDensity = 0.13871;  // the product of 1 - 1/p up to kLargestPrime
    // By Mertens' theorem, this logarithm is the sum of the primes' reciprocals.
    return width * kDensity * std::log(std::log(greatest) / std::log(least));
  }

  /// Bit j is set if 2·(half + j) + 1 passes.
  constexpr u32 passing(u64 half) const {
    return ~(to_13_.window(half) | to_23_.window(half) | to_37_.window(half) | to_47_.window(half));
  }

 private:
  MultiplesTable<3, 5, 7, 11, 13> to_13_;
  MultiplesTable<17, 19, 23> to_23_;
  MultiplesTable<29, 31, 37> to_37_;
  MultiplesTable<41, 43, 47> to_47_;
};

}  // namespace warpsieve
