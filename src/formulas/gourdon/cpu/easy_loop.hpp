#pragma once

#include <functional>

#include "formulas/gourdon/cpu/loops.hpp"
#include "formulas/gourdon/cpu/ones.hpp"
#include "formulas/gourdon/cpu/quotients.hpp"

namespace warpsieve::gourdon {

/// π within one segment.
struct PiTable {
  static constexpr u32 kWords = kWidestInterval / kRankWordWidth;
  static constexpr u32 kSpareWords = 64;

  /// Returns how many primes there are. With `has_two`, the bit of 1 stands for 2.
  u32 build(std::span<const u64> crossed_off, bool has_two) {
    u32 count = 0;
    for (u32 word = 0; word < 2 * crossed_off.size(); ++word) {
      const auto bits = static_cast<u32>(~crossed_off[word / 2] >> word % 2 * 32);
      count += count_ones(bits) + (word == 0 && has_two ? 1 : 0);
      later_bits[word] = bits >> 1;
      through[word] = count;
    }
    return count;
  }

  /// The primes up to the odd number with index j.
  Rank<u32> rank(u32 j) const { return {through[j / 32], later_bits[j / 32] >> j % 32}; }

  /// A word's bits but the first, so that one shift leaves those beyond any j.
  alignas(64) std::array<u32, kWords + kSpareWords> later_bits;
  alignas(64) std::array<u32, kWords + kSpareWords> through;
};

/// The sum of the counts over a batch, whose j never rise.
struct PlainLookUp {
  u32 operator()(const PiTable& table, std::span<const u32> places) const {
    u32 sum = 0;
#pragma GCC unroll 4
    for (const u32 j : places) sum += table.rank(j).count();
    return sum;
  }
};

template <class LookUp>
SegmentSum sum_easy_leaves_loop(const EasySegment& segment) {
  PiTable table;
  SegmentSum total{.count = table.build(segment.crossed_off, segment.interval.low == 0)};
  for (const EasyPrime& prime : segment.easy_primes) {
    const EasyRun run =
        easy_run(prime, segment.interval, segment.primes, segment.most_narrow_divisor);
    if (run.begin == run.end) continue;
    total.weight += (run.end - run.begin) + (run.end - run.doubled);
    // An easy leaf's q is at most its place, so a run spans less than its interval.
    const bool is_wide = run.least + kWidestInterval > segment.most_narrow_divisor;
    with_divider(is_wide, prime.n, segment.interval.low, run.least, [&](const auto& divider) {
      for (u64 times = 1;
           const Run part : {Run{run.begin, run.doubled}, Run{run.doubled, run.end}}) {
        for_each_batch(segment.primes.numbers, part, divider, std::identity(),
                       [&](u64 /*first*/, std::span<const u32> places) {
                         total.sum += times * LookUp()(table, places);
                       });
        ++times;
      }
    });
  }
  return total;
}

}  // namespace warpsieve::gourdon
