// φ(v, 8), which repeats with the product of the first eight primes.
#pragma once

#include "formulas/gourdon/math/tables.hpp"

namespace warpsieve::gourdon {

/// The rank table of the numbers up to 13# that none of the first six primes divides.
struct CoprimeTable {
  static constexpr u32 kPeriod = 2 * 3 * 5 * 7 * 11 * 13;
  static constexpr u32 kPerPeriod = 2 * 4 * 6 * 10 * 12;
  static constexpr u32 kWords = rank_words_for(kPeriod);

  const RankWord* ranks = nullptr;

  /// φ(x/n, 8), for n up to z.
  WARPSIEVE_PORTABLE u128 leaf(u128 x, u64 n) const {
    constexpr u64 kFullPeriod = u64{kPeriod} * 17 * 19;
    const u128 place = divide(x, n);
    const u128 periods = divide(place, kFullPeriod);
    const auto v = static_cast<u32>(place - periods * kFullPeriod);
    return periods * (u128{kPerPeriod} * 16 * 18) +
           (phi6(v) - phi6(v / 17) - phi6(v / 19) + phi6(v / (17 * 19)));
  }

  WARPSIEVE_PORTABLE u32 phi6(u32 v) const {
    return v / kPeriod * kPerPeriod + NumberList{ranks}.rank(v % kPeriod);
  }
};

/// Σ μ(n) leaf(n) over the n in (low, high], or over every `stride`-th of them from the `first`.
/// They lie in the tables' slab, and high - low is below 2^32. The leaf of n = 1 is left out.
template <class Total, class Leaf>
WARPSIEVE_PORTABLE Total sum_ordinary_leaves(const Parameters& parameters, const Tables& tables,
                                             u64 low, u64 high, u64 first, u64 stride, Leaf leaf) {
  Total sum{};
  const NumberList& primes = tables.primes;
  const u64 end_of_primes = primes.rank_of_any(std::min(high, parameters.y));
  for (u64 i = primes.rank(std::max(low, std::min<u64>(kFirstLeafPrime - 1, high))) + first;
       i < end_of_primes; i += stride)
    sum -= leaf(primes.at(i, low));

  const CompositeList& composites = tables.composites[0];
  const u64 end = composites.rank(high);
  for (u64 i = composites.rank(low) + first; i < end; i += stride) {
    const Total own = leaf(composites.at(i, low));
    sum = composites.tags[i] % 2 != 0 ? sum - own : sum + own;
  }
  return sum;
}

}  // namespace warpsieve::gourdon
