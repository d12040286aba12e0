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

/// `make_count` gives a function that counts the survivors up to a bit, for one run.
template <class MakeCount>
PrimeLeaves count_leaves(const HardInput& input, u32 index, const HardRuns& runs, u64 low,
                         MakeCount make_count) {
  const HardPrime& prime = input.primes[index];
  const CompositeList& composites = input.lists.composites[prime.list];
  const auto to_bit = [](u32 j) { return wheel_bit_up_to(j); };
  PrimeLeaves leaves{0, runs.primes.size()};
  with_divider(
      needs_wide_divider(runs.least, low, input.plan.parameters.z, input.most_narrow_divisor),
      prime.n, low, runs.least, [&](const auto& divider) {
        for_each_batch(input.lists.primes.numbers, runs.primes, divider, to_bit,
                       [&, count = make_count()](u64 /*first*/, std::span<const u32> bits) mutable {
                         u32 sum = 0;
#pragma GCC unroll 2
                         for (const u32 bit : bits) sum += count(bit);
                         leaves.sum += sum;
                       });
        for_each_batch(composites.numbers, runs.composites, divider, to_bit,
                       [&, count = make_count()](u64 first, std::span<const u32> bits) mutable {
                         std::array<int, kQuotientBatch> counts;
                         for (u64 i = 0; i < bits.size(); ++i) counts[i] = count(bits[i]);
                         int sum = 0;
                         int signs = 0;
                         for (u64 i = 0; i < bits.size(); ++i) {
                           const int sign =
                               leaf_sign(composites.tags[first + i], kTinyPrimes + index);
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
template <u32 kRowWords, u32 kLeavesForCounters>
LeafSum sum_hard_leaves_loop(const HardInput& input, u64 low, u64 high) {
  using Segment = CountedSegment<kRowWords>;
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
                                        kTinyPrimes + i, input.lists.primes);
  }

  Segment segment;
  for (Interval interval(plan.parameters.x, low, low); interval.high < high;) {
    interval =
        interval.next(plan.parameters.x, std::min(high, interval.high + input.segment_width));
    segment.start(interval.low, static_cast<u32>(interval.high - interval.low), input.patterns);
    const u32 primes = std::min(most_primes, plan.primes_above(interval.low));
    for (u32 i = 0; i < primes; ++i) {
      if (const HardRuns runs =
              hard_runs(input.primes[i], interval, plan.parameters.z, input.lists);
          runs.size() != 0) {
        PrimeLeaves leaves;
        if (!segment.has_counters() && runs.size() < kLeavesForCounters) {
          leaves = count_leaves(input, i, runs, interval.low, [&] {
            return [descent = typename Segment::Descent(segment)](u32 bit) mutable {
              return descent.count(bit);
            };
          });
        } else {
          segment.sum_rows();
          leaves = count_leaves(input, i, runs, interval.low,
                                [&] { return [&](u32 bit) { return segment.count(bit); }; });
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
