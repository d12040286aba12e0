// The easy leaves of one prime p = p_b. With N = x/p, they are Σ (π(N/q) - b + 2) over the primes q
// from max(p, z/p, x/p³) to min(y, x/p²), and 1 for each larger q up to y.
//
// Σ π(N/q) counts the pairs of primes with q·r ≤ N. Beyond q = √N there are fewer r than q, so that
// part is summed over r instead. Where the two runs overlap, a term counts twice.
#pragma once

#include "formulas/gourdon/math/division.hpp"
#include "formulas/gourdon/math/tables.hpp"

namespace warpsieve::gourdon {

/// π(N/q) counts once for the primes q with indices from `begin` up to `doubled`, and twice from
/// there up to `end`.
struct alignas(16) EasyPrime {
  u64 reciprocal;
  u32 value;
  u32 begin;
  u64 n;  // the low 64 bits of N
  u32 doubled;
  u32 end;
};

struct EasyLeaves {
  EasyPrime prime;
  i128 constant;  // all but the sums of π(N/q)
};

/// For the prime with this index, from 23 up to x^(1/3).
WARPSIEVE_PORTABLE EasyLeaves easy_leaves_of(u32 index, const Parameters& parameters,
                                             const NumberList& primes) {
  const u64 y = parameters.y;
  const u32 p = primes.numbers[index];
  const u128 n = divide(parameters.x, p);
  const auto at_most_y = [y](u128 number) { return static_cast<u64>(std::min<u128>(number, y)); };
  const auto pi = [&](u64 number) -> i64 { return primes.rank(number); };

  const u64 special = at_most_y(std::max<u64>(p, parameters.z / p));
  const u64 after = std::max(special, at_most_y(divide(n, u64{p} * p)));
  const u64 last = at_most_y(divide(n, p));
  EasyLeaves leaves{{reciprocal_of(p), p, 0, static_cast<u64>(n), 0, 0},
                    pi(y) - pi(std::max(special, last))};
  if (after >= last) return leaves;
  leaves.constant -= i128{index - 1} * (pi(last) - pi(after));

  const auto set_run = [&](u64 begin, u64 doubled, u64 end) {
    leaves.prime.begin = primes.rank(begin);
    leaves.prime.doubled = primes.rank(doubled);
    leaves.prime.end = primes.rank(end);
  };
  const u64 root = integer_root(n, 2);
  if (root >= last) {
    set_run(after, last, last);
    return leaves;
  }
  const u64 turn = std::max(root, after);
  const auto r_after = static_cast<u64>(divide(n, last));
  const u64 r_last = root >= after ? root : static_cast<u64>(divide(n, turn + 1));
  leaves.constant +=
      i128{pi(r_after)} * (pi(last) - pi(turn)) - i128{pi(turn)} * (pi(r_last) - pi(r_after));
  if (root >= after) {
    set_run(std::min(after, r_after), std::max(after, r_after), root);
  } else {
    set_run(r_after, r_last, r_last);
  }
  return leaves;
}

/// What the prime with this index, from 23 up to y, adds to φ(x, a) + a without any look-up.
/// `cube_root_primes` is π(x^(1/3)). Beyond those primes, every leaf is 1.
WARPSIEVE_PORTABLE i128 constant_of(u32 index, const Parameters& parameters,
                                    const NumberList& primes, u32 cube_root_primes) {
  if (index >= cube_root_primes) return primes.rank(parameters.y) - index;
  return easy_leaves_of(index, parameters, primes).constant + 1;
}

/// The primes q whose leaves lie in an interval, by their indices.
struct EasyRun {
  u64 least;  // at most the first q, and above N / (high + 1)
  u32 begin;
  u32 doubled;
  u32 end;
};

WARPSIEVE_PORTABLE EasyRun easy_run(const EasyPrime& prime, const Interval& interval, u64 y,
                                    const NumberList& primes) {
  const u64 after = divide_by(interval.product_after, prime.value, prime.reciprocal).quotient;
  const u64 last =
      std::min(y, divide_by(interval.product_last, prime.value, prime.reciprocal).quotient);
  if (after >= last) return {};
  const u32 begin = std::max(prime.begin, primes.rank(after));
  const u32 end = std::max(begin, std::min(prime.end, primes.rank(last)));
  return {after + 1, begin, std::min(std::max(prime.doubled, begin), end), end};
}

}  // namespace warpsieve::gourdon
