// The weighted terms that need no segment. Each function gives the component of one class.
#pragma once

#include "formulas/gourdon/math/easy_leaves.hpp"
#include "formulas/gourdon/math/weight.hpp"

namespace warpsieve::gourdon {

/// For each i, a row with the sum of f over the first i primes of a list.
template <class W>
struct RunningWeights {
  using Running = typename W::Running;

  const Classes& classes;
  const PrimeList& primes;

  constexpr Running& at(u32 size, u32 own) const {
    return static_cast<Running*>(
        primes.running)[W::kHasClasses ? u64{size} * classes.size + own : size];
  }

  /// Gives the sum over the primes in (after, last] by class.
  WARPSIEVE_PORTABLE auto between(u64 after, u64 last) const {
    return [this, begin = primes.rank_of_any(after), end = primes.rank_of_any(last)](u32 own) {
      return at(end, own) - at(begin, own);
    };
  }

  constexpr Running weight_of(u32 prime, u32 own) const {
    return W::kHasClasses && classes.modulus.reduce(prime) != classes.residues[own]
               ? 0
               : W::times_power(Running{1}, prime);
  }

  /// The weight of what the prime with this index is first to cross off, up to a place below its
  /// cube. That is p, and p times each prime from p on. `cofactor` is place/p.
  WARPSIEVE_PORTABLE typename W::Part crossed_off(u32 prime, u32 index, u64 cofactor,
                                                  u32 target) const {
    const u32 own = W::kHasClasses ? classes.quotient(target, classes.modulus.reduce(prime)) : 0;
    if (own == kNoClass || cofactor == 0) return {};
    const Running later = std::min(cofactor, primes.slab.last) >= prime
                              ? at(primes.rank_of_any(cofactor), own) - at(index, own)
                              : 0;
    return W::times_power(resized<typename W::Part>(later + (own == 0 ? 1 : 0)), prime);
  }
};

/// A tile's share of the easy leaves of the prime with this index that need no look-up.
template <class W>
WARPSIEVE_PORTABLE typename W::Total weighted_constant(u32 index, const Parameters& parameters,
                                                       const EasyTile& tile, u32 cube_root_primes,
                                                       const Classes& classes, u32 target) {
  using Total = typename W::Total;
  const u32 prime = tile.primes.numbers[index];
  const u32 wanted = W::kHasClasses ? classes.quotient(target, classes.modulus.reduce(prime)) : 0;
  if (wanted == kNoClass) return {};
  const RunningWeights<W> runs{classes, tile.runs};
  const RunningWeights<W> bounds{classes, tile.bounds};
  if (index >= cube_root_primes)
    return W::times_power(resized<Total>(bounds.between(prime, parameters.y)(wanted)), prime);

  const EasyLeaves own = easy_leaves_of(prime, parameters);
  const auto product = [&](auto first, auto second) {
    return classes.convolve<W>(wanted, first, second);
  };
  Total sum = product(runs.between(0, own.r_after), bounds.between(0, own.last)) -
              product(runs.between(0, own.r_last), bounds.between(0, own.turn));
  if (tile.has_single_terms()) {
    const auto looked_up = bounds.between(own.after, own.last);
    sum += resized<Total>(bounds.between(own.trivial, parameters.y)(wanted) + looked_up(wanted)) -
           product(looked_up, runs.between(0, prime - 1));
  }
  return W::times_power(sum, prime);
}

/// Σ (Q·u - shift)^k over the u up to `last` that are coprime to the period.
template <class W>
WARPSIEVE_PORTABLE typename W::Total sum_over_coprimes(const WeightTables& tables, u128 last,
                                                       u32 shift) {
  using Total = typename W::Total;
  const u64 period = tables.period;
  const u128 turns = divide(last, period);
  const CoprimeSums whole = tables.coprimes[period];
  const CoprimeSums rest = tables.coprimes[static_cast<u64>(last - turns * period)];
  const auto count = resized<Total>(turns * whole.count + rest.count);
  if constexpr (W::kPower == 0) {
    return count;
  } else {
    // Turn t has the numbers t·period + u. These are the sums of 1 and t over the whole turns.
    const WideSum ones{turns};
    const WideSum sum = WideSum{turns / 2} * WideSum{(turns - 1) | 1};
    const WideSum starts = sum * whole.count + ones * rest.count;
    const WideSum first = starts * period + ones * whole.first + WideSum{rest.first};
    const u64 modulus = tables.classes.modulus.value();
    if constexpr (W::kPower == 1) return W::kHasClasses ? first * modulus - count * shift : first;

    constexpr WideSum kThird{kMaxU128 / 3 * 2 + 1, kMaxU128 / 3 * 2};  // modulo 2^256
    const WideSum squares = sum * WideSum{2 * turns - 1} * kThird;
    const WideSum second = (squares * whole.count + ones * ones * rest.count) * (period * period) +
                           (sum * whole.first + ones * rest.first) * (2 * period) +
                           ones * whole.second + WideSum{rest.second};
    if constexpr (!W::kHasClasses) return second;
    return second * (modulus * modulus) - (first * (2 * modulus) - count * shift) * shift;
  }
}

/// f(n) φ(x/n, 8). The primes 17 and 19 are taken out by inclusion and exclusion.
template <class W>
WARPSIEVE_PORTABLE typename W::Total weighted_ordinary_leaf(const WeightTables& tables, u128 x,
                                                            u64 n, u32 target) {
  const Classes& classes = tables.classes;
  typename W::Total sum{};
  for (u32 turn = 0; turn < 4; ++turn) {
    const u64 product = n * (turn % 2 == 0 ? 1 : 17) * (turn < 2 ? 1 : 19);
    const u128 place = divide(x, product);
    typename W::Total part;
    if constexpr (W::kHasClasses) {
      const u32 own = classes.quotient(target, classes.residue_of(product));
      if (own == kNoClass) continue;
      // The numbers of this class are Q·u - shift, and are coprime to the period if u is.
      const u32 shift = tables.shifts[own];
      const u32 modulus = classes.modulus.value();
      part = sum_over_coprimes<W>(tables, divide(place + shift, modulus), shift) -
             sum_over_coprimes<W>(tables, shift / modulus, shift);
    } else {
      part = sum_over_coprimes<W>(tables, place, 0);
    }
    part = W::times_power(part, product);
    sum = turn == 1 || turn == 2 ? sum - part : sum + part;
  }
  return sum;
}

}  // namespace warpsieve::gourdon
