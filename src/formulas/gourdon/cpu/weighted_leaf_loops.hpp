#pragma once

#include <functional>
#include <utility>

#include "formulas/gourdon/cpu/quotients.hpp"
#include "formulas/gourdon/cpu/weighted_loops.hpp"
#include "formulas/gourdon/cpu/weighted_segment.hpp"
#include "formulas/gourdon/math/weighted_leaves.hpp"
#include "formulas/gourdon/math/weighted_terms.hpp"

namespace warpsieve::gourdon {

template <class W>
using Shares = std::vector<ClassShare<W>>;

/// Finds the moments up to each place of a batch, for a weighting whose loops become vectors.
template <class W>
struct PlainBatch {
  /// Calls `use(through)`, where `through(i)` gives those of the i-th place. It can be asked for
  /// `padded` places. The loads are a loop of their own, as gathers would be slower.
  template <class Bits, class Before, class Use>
  static void look_up(const Bits& bits, std::span<const u32> ends, u32 padded, Before& before,
                      Use use) {
    constexpr u32 kVector = HostLists::kSpareEntries;
    using Column = std::array<u32, kQuotientBatch>;
    alignas(64) Column words;
    alignas(64) Column counts;
    alignas(64) Column firsts;
    const auto size = static_cast<u32>(ends.size());
    for (Column* column : {&words, &counts, &firsts})
      std::fill_n(&(*column)[padded - kVector], kVector, 0);
#pragma GCC unroll 2
    for (u64 i = 0; i < size; ++i) {
      asm volatile("");  // keeps the compiler from gathering
      const Moments<W> nearest = before(Bits::nearest_row(ends[i]));
      words[i] = bits.words[ends[i] / 32];
      counts[i] = static_cast<u32>(nearest.words.front());
      firsts[i] = nearest.first(0);
    }
    const u32* const all_ends = ends.data();
    use([&](u32 i) {
      if constexpr (W::kHasClasses) {
        return bits.completed(all_ends[i], 0, words[i], Moments<W>{{counts[i]}});
      } else {
        return bits.completed(all_ends[i], 0, words[i], LooseMoments{counts[i], firsts[i], 0});
      }
    });
  }
};

/// The leaves of one prime in one segment.
template <class W, class Batch>
struct SegmentPrime {
  const WeightTables& tables;
  WeightedSegment<W>& segment;
  u32 prime;
  Shares<W>& shares;

  /// `sign(i)` is that of the list's i-th entry, and `before(row)` gives the moments before a row.
  template <class Divider, class Sign, class Before>
  void add_run(const u32* numbers, Run run, const Divider& divider, Sign sign, bool is_doubled,
               Before before) const {
    const auto bits = segment.vector_bits(tables);
    const auto map = [&](u32 j) { return kHasVectors ? bits.bits_through(j, 0) : j; };
    for_each_batch(numbers, run, divider, map, [&](u64 first, std::span<const u32> places) {
      for (u32 own = 0; own < bits.classes(); own += W::kSides) {
        PrimeLeaves<W> leaves(tables.classes, prime, own);
        if constexpr (kHasVectors) {
          add_as_vectors(
              leaves, bits, numbers + first, places, [&](u64 i) { return sign(first + i); },
              before);
        } else {
          for (u64 i = 0; i < places.size(); ++i) {
            leaves.add(numbers[first + i], sign(first + i),
                       [&](u32 plane) { return bits.through(places[i], plane); });
          }
        }
        if (is_doubled) leaves.double_up();
        leaves.flush(segment.origin(), &shares[own]);
      }
    });
  }

  auto summed_rows() const {
    return [before = segment.bits(tables).before](u32 row) { return before[row]; };
  }

 private:
  static constexpr bool kHasVectors = WeightedSegment<W>::kHasVectors;

  template <class Bits, class Sign, class Before>
  static void add_as_vectors(PrimeLeaves<W>& leaves, const Bits& bits, const u32* numbers,
                             std::span<const u32> ends, Sign sign, Before& before) {
    alignas(64) std::array<int, kQuotientBatch> signs;
    const auto size = static_cast<u32>(ends.size());
    const u32 padded = round_up(size, HostLists::kSpareEntries);
    for (u32 i = 0; i < padded; ++i) {
      const int own = sign(i);
      signs[i] = i < size ? own : 0;
    }
    Batch::look_up(bits, ends, padded, before, [&](auto through) {
      constexpr bool kIsPositive = std::is_same_v<decltype(sign(0)), Once>;
      for (u32 i = 0; i < padded; ++i) {
        leaves.add(numbers[i], kIsPositive ? signs[i] & 1 : signs[i],
                   [&](u32 /*plane*/) { return through(i); });
      }
    });
  }
};

/// Calls `add_leaves(segment, interval, shares)` for each segment of some primes.
template <class W, class AddLeaves>
WeightedSum sum_over_primes(const WeightedInput& input, const PrimeBytes& places,
                            AddLeaves add_leaves) {
  const Classes& classes = input.tables.classes;
  const u128 x = input.plan.parameters.x;
  WeightedSegment<W> segment(input.tables, input.shape);
  const std::vector<WideSum> zeros(classes.size);
  WeightedSum total{zeros, zeros, zeros};
  WeightedSum own = total;
  for (Interval interval(x, places.low, places.low); interval.high < places.high;) {
    interval = interval.next(x, std::min(places.high, interval.high + input.shape.width));
    segment.take_primes(interval, places.bytes + (interval.low - places.low) / kByteWidth);
    Shares<W> shares(classes.size);
    add_leaves(segment, interval, shares);
    for (u32 i = 0; i < classes.size; ++i) {
      own.sum[i] = resized<WideSum>(shares[i].sum);
      own.counts[i] = resized<WideSum>(segment.total(i));
      own.weights[i] = resized<WideSum>(shares[i].weight);
    }
    total.append(own, input.weighted);
  }
  return total;
}

template <class W, class Batch = PlainBatch<W>>
WeightedSum sum_weighted_easy_loop(const WeightedInput& input, const PrimeBytes& places) {
  const WeightTables tables = input.tables;
  const NumberList& primes = input.easy->runs.list;
  return sum_over_primes<W>(
      input, places, [&](WeightedSegment<W>& segment, const Interval& interval, Shares<W>& shares) {
        for (const EasyPrime& prime : input.easy->within(input.plan, interval)) {
          const EasyRun run = easy_run(prime, interval, primes, input.most_narrow_divisor);
          if (run.begin == run.end || (W::kHasPlanes && !tables.classes.has_class(prime.value)))
            continue;
          const SegmentPrime<W, Batch> own{tables, segment, prime.value, shares};
          with_divider(run.least + kWidestInterval > input.most_narrow_divisor, prime.n,
                       segment.origin(), run.least, [&](const auto& divider) {
                         for (const bool is_doubled : {false, true}) {
                           own.add_run(
                               primes.numbers,
                               is_doubled ? Run{run.doubled, run.end} : Run{run.begin, run.doubled},
                               divider, [](u64) { return Once(); }, is_doubled, own.summed_rows());
                         }
                       });
        }
      });
}

template <class W>
WeightedSum sum_weighted_p2_loop(const WeightedInput& input, const PrimeBytes& places,
                                 std::span<const u64> primes) {
  auto prime = primes.rbegin();
  return sum_over_primes<W>(
      input, places, [&](WeightedSegment<W>& segment, const Interval& interval, Shares<W>& shares) {
        const auto bits = segment.bits(input.tables);
        for (; prime != primes.rend() && *prime > interval.product_after; ++prime) {
          const u32 j = odd_index_of_quotient(static_cast<u64>(input.plan.parameters.x),
                                              segment.origin(), *prime);
          for (u32 own = 0; own < bits.classes(); own += W::kSides)
            add_p2_prime(bits, segment.origin(), j, *prime, own, &shares[own]);
        }
      });
}

/// For each prime and class, what its leaves add to their sums: its survivors in a task's earlier
/// segments. It starts with less what the primes beyond the last stage cross off before the task.
template <class W>
std::vector<typename W::Part> start_earlier(const WeightedInput& input, u64 low, u32 primes) {
  const Classes& classes = input.tables.classes;
  const RunningWeights<W> running{classes, input.cofactors};
  std::vector<typename W::Part> earlier(u64{primes + 1} * classes.size);
  for (u64 i = input.plan.last_stage; i < primes; ++i) {
    const HardPrime& prime = input.hard_primes[i];
    const u64 cofactor = divide_by(low, prime.value, prime.reciprocal).quotient;
    for (u32 own = 0; own < classes.size; ++own) {
      earlier[(i + 1) * classes.size + own] =
          earlier[i * classes.size + own] -
          running.crossed_off(prime.value, kTinyPrimes + i, cofactor, own);
    }
  }
  return earlier;
}

template <class W, class Batch>
void add_hard_runs(const WeightedInput& input, u32 index, const HardRuns& runs,
                   const SegmentPrime<W, Batch>& own) {
  // Fewer leaves do not repay summing all the rows.
  constexpr u32 kLeavesForSums = 24;
  const HardPrime& prime = input.hard_primes[index];
  const CompositeList& composites = input.lists.composites[prime.list];
  const u64 origin = own.segment.origin();
  const auto add_both = [&](const auto& divider, auto before) {
    own.add_run(
        input.lists.primes.numbers, runs.primes, divider, [](u64) { return Once(); }, false,
        before);
    own.add_run(
        composites.numbers, runs.composites, divider,
        [&, height = composites.height_for(kTinyPrimes + index)](u64 i) {
          return leaf_sign(composites.tags[i], height);
        },
        false, before);
  };
  if constexpr (WeightedSegment<W>::kHasVectors) {
    if (runs.size() < kLeavesForSums) {
      return add_both(LeafDivider<true>(prime.n, origin, runs.least),
                      typename WeightedSegment<W>::Descent(own.segment));
    }
  }
  own.segment.sum_rows();
  with_divider(runs.is_wide, prime.n, origin, runs.least,
               [&](const auto& divider) { add_both(divider, own.summed_rows()); });
}

template <class W, class Batch = PlainBatch<W>>
WeightedSum sum_weighted_hard_loop(const WeightedInput& input, u64 low, u64 high) {
  using Part = typename W::Part;
  const Plan& plan = input.plan;
  const WeightTables tables = input.tables;
  const u64 classes = W::kHasPlanes ? tables.classes.size : W::kSides;
  const u32 most_primes = plan.primes_within(low, high);
  std::vector<Part> earlier = start_earlier<W>(input, low, most_primes);
  const u64 stages = std::min(most_primes, plan.last_stage) + 1;
  WeightedSum total{{}, {}, std::vector<WideSum>(stages * classes)};
  WeightedSegment<W> segment(input.tables, input.shape);
  Shares<W> shares(classes);

  const auto add_leaves = [&](u32 index, const HardRuns& runs) {
    add_hard_runs(input, index, runs,
                  SegmentPrime<W, Batch>{tables, segment, input.hard_primes[index].value, shares});
    for (u32 target = 0; target < classes; ++target) {
      shares[target].sum += tables.classes.convolve<W>(
          target, [&](u32 own) { return shares[own].weight; },
          [&](u32 own) { return earlier[index * classes + own]; });
    }
    for (u32 own = 0; own < classes; ++own) {
      total.weights[std::min(index, plan.last_stage) * classes + own] +=
          resized<WideSum>(std::exchange(shares[own].weight, {}));
    }
  };

  for (Interval interval(plan.parameters.x, low, low); interval.high < high;) {
    interval = interval.next(plan.parameters.x, std::min(high, interval.high + input.shape.width));
    segment.start(interval);
    const u32 primes = std::min(most_primes, plan.primes_above(interval.low));
    for (u32 i = 0; i <= primes; ++i) {
      if (i < primes) {
        const HardPrime& prime = input.hard_primes[i];
        const HardRuns runs =
            hard_runs(prime, interval, plan.parameters.z, input.lists, input.most_narrow_divisor);
        if (runs.size() != 0 && (!W::kHasPlanes || tables.classes.has_class(prime.value)))
          add_leaves(i, runs);
      }
      for (u32 own = 0; own < classes; ++own) earlier[i * classes + own] += segment.total(own);
      if (i < primes) segment.cross_off(input.hard_primes[i]);
    }
  }
  for (const ClassShare<W>& share : shares) total.sum.push_back(resized<WideSum>(share.sum));
  for (u64 i = 0; i < stages * classes; ++i) total.counts.push_back(resized<WideSum>(earlier[i]));
  return total;
}

}  // namespace warpsieve::gourdon
