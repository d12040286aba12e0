// The easy leaves of one prime p = p_b. With N = x/p, they are Σ (π(N/q) - b + 2) over the primes q
// from max(p, z/p, x/p³) to min(y, x/p²), and 1 for each larger q up to y.
//
// Σ π(N/q) counts the pairs of primes with q·r ≤ N. Beyond q = √N there are fewer r than q, so that
// part is summed over r instead. Where the two runs overlap, a term counts twice.
//
// The q and r that are looked up come from one slab at a time. The rest is a constant: a sum of π
// at some bounds, and of products of two. Those are cut into tiles, one for each pair of slabs.
#pragma once

#include <cmath>

#include "formulas/gourdon/math/division.hpp"
#include "formulas/gourdon/math/tables.hpp"

namespace warpsieve::gourdon {

/// π(N/q) counts once for the primes q with indices from `begin` up to `doubled`, and twice from
/// there up to `end`.
struct alignas(16) EasyPrime {
  u64 reciprocal;
  u32 value;  // the low word
  u32 begin;
  u64 n;  // the low 64 bits of N
  u32 doubled;
  u32 end;

  /// The prime is at most 1e10, so its reciprocal tells its high word.
  constexpr u64 whole_value() const {
    const u32 high = (reciprocal >> 32 == 0 ? 1 : 0) + (reciprocal >> 31 == 0 ? 1 : 0);
    return u64{high} << 32 | value;
  }
};

/// The bounds of one prime's q. Those that do not apply are 0.
struct EasyLeaves {
  u64 trivial = 0;  // the leaves of the q beyond it, up to y, are 1
  u64 after = 0;    // those from here to `last` are not
  u64 last = 0;
  u64 turn = 0;              // those from here to `last` are summed over r
  u64 r_after = 0;           // each r up to here goes with all of these
  u64 r_last = 0;            // and no r beyond here with any
  std::array<u64, 3> run{};  // as an EasyPrime has it
};

/// For a prime from 23 up to x^(1/3).
WARPSIEVE_PORTABLE EasyLeaves easy_leaves_of(u64 p, const Parameters& parameters) {
  const u128 n = divide(parameters.x, p);
  const auto at_most_y = [&](u128 number) {
    return static_cast<u64>(std::min<u128>(number, parameters.y));
  };
  const u128 over_square = divide(n, p);
  const u64 special = at_most_y(std::max(p, parameters.z / p));
  const u64 after = std::max(special, at_most_y(divide(over_square, p)));
  const u64 last = at_most_y(over_square);
  if (after >= last) return {std::max(special, last)};

  // A double is within 1 of this root, which is below 2^48.
  auto root = static_cast<u64>(std::sqrt(static_cast<double>(n))) + 1;
  while (u128{root} * root > n) --root;
  if (root >= last) return {last, after, last, 0, 0, 0, {after, last, last}};
  const auto r_after = static_cast<u64>(divide(n, last));
  if (root >= after) {
    return {last,
            after,
            last,
            root,
            r_after,
            root,
            {std::min(after, r_after), std::max(after, r_after), root}};
  }
  const auto r_last = static_cast<u64>(divide(n, after + 1));
  return {last, after, last, after, r_after, r_last, {r_after, r_last, r_last}};
}

/// The lists of one tile.
struct EasyTile {
  PrimeList primes;  // has the p
  PrimeList runs;    // ranks the q and r that are looked up
  PrimeList bounds;  // ranks the other factor of each product

  /// Terms with one factor belong to the tiles whose runs are in the slab of their p.
  constexpr bool has_single_terms() const { return runs.slab.after == primes.slab.after; }

  /// How many primes of `bounds` are at most the p with this index.
  constexpr u32 bounds_through(u32 index) const {
    return bounds.slab.after == primes.slab.after ? index + 1 : 0;
  }
};

/// For the prime with this index, from 23 up to x^(1/3).
WARPSIEVE_PORTABLE EasyPrime easy_prime_of(u32 index, const Parameters& parameters,
                                           const EasyTile& tile) {
  const u64 p = tile.primes.at(index);
  const std::array<u64, 3> run = easy_leaves_of(p, parameters).run;
  return {reciprocal_of(p),
          static_cast<u32>(p),
          tile.runs.rank_of_any(run[0]),
          static_cast<u64>(divide(parameters.x, p)),
          tile.runs.rank_of_any(run[1]),
          tile.runs.rank_of_any(run[2])};
}

/// A tile's share of what the prime with this index adds to φ(x, a) + a without any look-up.
/// `cube_root_primes` are those of the tile up to x^(1/3). Beyond them, every leaf is 1.
WARPSIEVE_PORTABLE i128 constant_of(u32 index, const Parameters& parameters, const EasyTile& tile,
                                    u32 cube_root_primes) {
  const auto pi = [&](u64 bound) { return i64{tile.bounds.rank_of_any(bound)}; };
  const i64 all = pi(parameters.y) + (tile.bounds_through(index) != 0 ? 1 : 0);
  if (index >= cube_root_primes) return all - tile.bounds_through(index);
  const EasyLeaves own = easy_leaves_of(tile.primes.at(index), parameters);
  const i128 products = i128{tile.runs.rank_of_any(own.r_after)} * pi(own.last) -
                        i128{tile.runs.rank_of_any(own.r_last)} * pi(own.turn);
  if (!tile.has_single_terms()) return products;
  return products + all - pi(own.trivial) - i128{index - 1} * (pi(own.last) - pi(own.after));
}

/// The primes q whose leaves lie in an interval, by their indices.
struct EasyRun {
  u64 least;  // at most the first q, and above N / (high + 1)
  u32 begin;
  u32 doubled;
  u32 end;
};

WARPSIEVE_PORTABLE EasyRun easy_run(const EasyPrime& prime, const Interval& interval,
                                    const NumberList& primes, u64 most_narrow_divisor) {
  const auto cofactor = [&](u128 product) {
    return cofactor_of(product, prime.whole_value(), prime.reciprocal, most_narrow_divisor);
  };
  const u64 after = std::max(primes.slab.after, cofactor(interval.product_after));
  const u64 last = std::min(primes.slab.last, cofactor(interval.product_last));
  if (after >= last) return {};
  const u32 begin = std::max(prime.begin, primes.rank(after));
  const u32 end = std::max(begin, std::min(prime.end, primes.rank(last)));
  return {after + 1, begin, std::min(std::max(prime.doubled, begin), end), end};
}

}  // namespace warpsieve::gourdon
