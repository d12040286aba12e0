#pragma once

#include "formulas/gourdon/cpu/counted_segment.hpp"
#include "formulas/gourdon/cpu/loops.hpp"
#include "formulas/gourdon/cpu/quotients.hpp"

namespace warpsieve::gourdon {

/// The leaves of one prime in one segment, counted from that segment's start.
struct PrimeLeaves {
  i64 sum = 0;
  i64 signs = 0;
};

/// `make_rank` gives a function for the Rank of a bit among the survivors, for one run.
template <class Ones, class MakeRank>
PrimeLeaves count_leaves(const HardInput& input, u32 index, const HardRuns& runs, u64 low,
                         MakeRank make_rank) {
  const HardPrime& prime = input.primes[index];
  const CompositeList& composites = input.lists.composites[prime.list];
  const u32 height = composites.height_for(kTinyPrimes + index);
  const auto to_bit = [](u32 j) { return wheel_bit_up_to(j); };
  PrimeLeaves leaves{0, runs.primes.size()};
  with_divider(runs.is_wide, prime.n, low, runs.least, [&](const auto& divider) {
    for_each_batch(input.lists.primes.numbers, runs.primes, divider, to_bit,
                   [&, rank = make_rank()](u64 /*first*/, std::span<const u32> bits) mutable {
                     leaves.sum += Ones::sum_counts(bits, rank);
                   });
    for_each_batch(composites.numbers, runs.composites, divider, to_bit,
                   [&, rank = make_rank()](u64 first, std::span<const u32> bits) mutable {
                     std::array<int, kQuotientBatch> counts;
                     Ones::write_counts(bits, rank, counts.data());
                     int sum = 0;
                     int signs = 0;
                     for (u64 i = 0; i < bits.size(); ++i) {
                       const int sign = leaf_sign(composites.tags[first + i], height);
                       sum += sign * counts[i];
                       signs += sign;
                     }
                     leaves.sum += sum;
                     leaves.signs += signs;
                   });
  });
  return leaves;
}

/// With fewer than `kLeavesForCounters` leaves, a prime does not make the segment's counters anew.
template <u32 kRowWords, u32 kLeavesForCounters, class Ones = PlainOnes>
LeafSum sum_hard_leaves_loop(const HardInput& input, u64 low, u64 high) {
  using Segment = CountedSegment<kRowWords, Ones>;
  const Plan& plan = input.plan;
  const u32 most_primes = plan.primes_within(low, high);
  LeafSum total{0, std::vector<u64>(plan.last_stage + 1), std::vector<i64>(plan.last_stage + 1)};

  // For each prime, what its leaves add to their counts: its survivors in this task's earlier
  // segments, less what the primes beyond the last stage have crossed off before this task.
  std::vector<i64> earlier(most_primes + 1);
  for (u32 i = plan.last_stage; i < most_primes; ++i) {
    const HardPrime& prime = input.primes[i];
    earlier[i + 1] =
        earlier[i] - crossed_off_before(divide_by(low, prime.value, prime.reciprocal).quotient,
                                        kTinyPrimes + i, input.cofactors);
  }

  Segment segment;
  for (Interval interval(plan.parameters.x, low, low); interval.high < high;) {
    interval =
        interval.next(plan.parameters.x, std::min(high, interval.high + input.segment_width));
    segment.start(interval.low, static_cast<u32>(interval.high - interval.low), input.patterns);
    const u32 primes = std::min(most_primes, plan.primes_above(interval.low));
    for (u32 i = 0; i < primes; ++i) {
      if (const HardRuns runs = hard_runs(input.primes[i], interval, plan.parameters.z, input.lists,
                                          input.most_narrow_divisor);
          runs.size() != 0) {
        PrimeLeaves leaves;
        if (!segment.has_counters() && runs.size() < kLeavesForCounters) {
          leaves = count_leaves<Ones>(input, i, runs, interval.low,
                                      [&] { return typename Segment::Descent(segment); });
        } else {
          segment.sum_rows();
          leaves = count_leaves<Ones>(input, i, runs, interval.low,
                                      [&] { return [&](u32 bit) { return segment.rank(bit); }; });
        }
        total.sum += leaves.sum + i128{leaves.signs} * earlier[i];
        total.weights[std::min(i, plan.last_stage)] += leaves.signs;
      }
      earlier[i] += segment.survivors();
      if (input.patterns.has(kTinyPrimes + i)) {
        segment.cross_off(input.patterns.of(kTinyPrimes + i));
      } else {
        segment.cross_off(input.primes[i]);
      }
    }
    earlier[primes] += segment.survivors();
  }
  std::copy_n(earlier.begin(), std::min(earlier.size(), total.counts.size()), total.counts.begin());
  return total;
}

}  // namespace warpsieve::gourdon
