// Gourdon's form of the combinatorial method (X. Gourdon, "Computation of pi(x): improvements to
// the Meissel, Lehmer, Lagarias, Miller, Odlyzko, Deléglise and Rivat method", 2001).
//
// p_b is the b-th prime, and φ(v, b) counts the numbers up to v that none of the first b primes
// divides. With x^(1/3) ≤ y ≤ z ≤ √x and a = π(y),
//
//   π(x) = φ(x, a) + a - 1 - P2,        P2 = Σ (π(x/p) - π(p) + 1) over the primes y < p ≤ √x,
//
//   φ(x, a) = Σ μ(n) φ(x/n, 8)  -  Σ μ(m) φ(x/(p_b m), b - 1).
//             ordinary leaves      special leaves
//
// n and m are at most z, and have no prime factor above y. Those of n lie above p_8 = 19 and those
// of m above p_b, and p_b m > z. A special leaf at v = x/(p_b m) is easy if m is prime and
// v < p_b², as its φ is then π(v) - b + 2, or 1. All others are hard, and need a sieve.
//
// The leaves take their m from lists. Where those would not fit the memory, the m are cut into
// slabs, and each slab has phases of its own.
#pragma once

#include <algorithm>

#include "math/integers.hpp"

namespace warpsieve::gourdon {

/// The primes to 19 have no special leaves. Lists of primes count from 0, so this is 23's index.
inline constexpr u32 kTinyPrimes = 8;
inline constexpr u32 kFirstLeafPrime = 23;

/// y is at least 19, so the formula starts here.
inline constexpr u128 kLeastX = u128{19} * 19;
inline constexpr u128 kMostX = u128{1'000'000'000'000'000} * 1'000'000'000'000'000;

/// This is below 2^44, as a LeafDivider needs.
inline constexpr u64 kMostZ = 16'000'000'000'000;

/// Under 0.139 of a slab's numbers are in any one list, so no list has 2^32 entries.
inline constexpr u64 kWidestSlab = 30'000'000'000;

/// The numbers in (after, last]. `after` is even.
struct Slab {
  u64 after = 0;
  u64 last = 0;

  constexpr u64 width() const { return last - after; }
  constexpr u64 clamp(u64 number) const { return std::min(std::max(number, after), last); }
  constexpr bool operator==(const Slab&) const = default;
};

/// The numbers up to a limit, in slabs of one even width.
struct Slabs {
  u64 limit = 0;
  u64 width = 0;

  constexpr u64 size() const { return divide_up(limit, width); }
  constexpr Slab operator[](u64 index) const {
    return {index * width, std::min((index + 1) * width, limit)};
  }
};

struct Parameters {
  u128 x = 0;
  u64 y = 0;
  u64 z = 0;  // at most 23y, so that no composite up to z has a factor above y
  u64 hard_slab_width = kWidestSlab;
  u64 easy_slab_width = kWidestSlab;  // the first slab has all primes up to x^(1/3)

  constexpr Slabs hard_slabs() const { return {z, hard_slab_width}; }
  constexpr Slabs easy_slabs() const { return {y, easy_slab_width}; }
};

/// Takes the quicker 64-bit division where that will do.
constexpr u128 divide(u128 n, u64 divisor) {
  return n >> 64 == 0 ? static_cast<u64>(n) / divisor : n / divisor;
}

/// The largest integer whose `degree`-th power is at most `n`, which is below 2^120.
constexpr u64 integer_root(u128 n, u32 degree) {
  u32 bits = 1;
  while (n >> bits * degree != 0) ++bits;
  u64 root = 0;
  for (u64 bit = u64{1} << (bits - 1); bit != 0; bit >>= 1) {
    u128 power = 1;
    for (u32 i = 0; i < degree; ++i) power *= root | bit;
    if (power <= n) root |= bit;
  }
  return root;
}

/// The places v with low < v ≤ high, and the products n = p·m whose leaves x/n lie there.
struct Interval {
  u64 low = 0;
  u64 high = 0;
  u128 product_after = 0;
  u128 product_last = 0;

  constexpr Interval() = default;
  constexpr Interval(u128 x, u64 after, u64 last)
      : low(after),
        high(last),
        product_after(product_at(x, last + 1)),
        product_last(product_at(x, after + 1)) {}

  /// A leaf that is looked up has a product below x^(2/3), which is far below this cap.
  static constexpr u128 product_at(u128 x, u64 place) {
    return std::min(divide(x, place), u128{1} << 78);
  }

  /// The interval that follows, up to `last`.
  constexpr Interval next(u128 x, u64 last) const {
    Interval later = *this;
    later.low = high;
    later.high = last;
    later.product_last = product_after;
    later.product_after = product_at(x, last + 1);
    return later;
  }
};

}  // namespace warpsieve::gourdon
