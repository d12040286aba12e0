// The hard leaves of one prime p = p_b. Each is φ(v, b - 1): the survivors up to v, in a sieve that
// has crossed off the primes below p, themselves included.
#pragma once

#include "formulas/gourdon/math/division.hpp"
#include "formulas/gourdon/math/tables.hpp"

namespace warpsieve::gourdon {

/// A prime from 23 up to x^(1/4).
struct alignas(16) HardPrime {
  u64 reciprocal;
  u32 value;
  u32 list;        // of composites
  u64 n;           // the low 64 bits of x/p
  u64 last_prime;  // min(y, x/p³): the leaves of larger prime m are easy
};

/// Entries of a list.
struct Run {
  u32 begin = 0;
  u32 end = 0;

  constexpr u32 size() const { return end - begin; }
};

/// The m whose leaves lie in an interval. Some of the composites may have too small a factor.
struct HardRuns {
  u64 least;  // at most the first m, and above x / (p (high + 1))
  Run primes;
  Run composites;
  bool is_wide = false;  // whether they need the wide LeafDivider

  constexpr u32 size() const { return primes.size() + composites.size(); }
};

WARPSIEVE_PORTABLE HardRuns hard_runs(const HardPrime& prime, const Interval& interval, u64 z,
                                      const Tables& tables, u64 most_narrow_divisor) {
  const u64 p = prime.value;
  const auto cofactor = [&](u128 product) {
    return cofactor_of(product, prime.value, prime.reciprocal, most_narrow_divisor);
  };
  const Slab slab = tables.primes.slab;
  const u64 after = std::max(slab.after, cofactor(std::max<u128>(interval.product_after, z)));
  const u64 last = std::min(slab.last, cofactor(interval.product_last));
  HardRuns runs{after + 1};
  if (after >= last) return runs;
  runs.is_wide = last > most_narrow_divisor || last - after > kNarrowSpan;

  const u64 prime_after = std::max(after, p);
  const u64 prime_last = std::min(last, prime.last_prime);
  if (prime_after < prime_last)
    runs.primes = {tables.primes.rank(prime_after), tables.primes.rank(prime_last)};
  if (p * p < last) {
    const CompositeList& list = tables.composites[prime.list];
    runs.composites = {list.rank(std::max(after, p * p)), list.rank(last)};
  }
  return runs;
}

/// How many numbers up to `low` the prime with this index is first to cross off, given
/// `cofactor` = low/p. For p³ > low, they are p and p times each prime from p on. A cofactor beyond
/// the list belongs to a prime that no leaf needs there.
WARPSIEVE_PORTABLE u32 crossed_off_before(u64 cofactor, u32 index, const NumberList& primes) {
  return cofactor == 0 ? 0 : 1 + std::max(primes.rank_of_any(cofactor), index) - index;
}

}  // namespace warpsieve::gourdon
