#include "algorithms/gaps/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "algorithms/boundary_pairs.hpp"
#include "algorithms/gaps/histogram.hpp"
#include "algorithms/sieve_phase.hpp"

namespace warpsieve {
namespace {

GapHistogram histogram_of(const FoldResult& piece) {
  if (piece.counters.back() != 0) {
    throw WrongResult(fmt::format("a gap from {} to {} is larger than any below 2^64",
                                  piece.range.start, piece.range.stop));
  }
  GapHistogram histogram{{}, piece.ends().value_or(Range{})};
  for (u32 half = 0; half < piece.counters.size(); ++half) {
    if (piece.counters[half] != 0)
      histogram.classes.push_back(
          {u64{2} * half, piece.counters[half], piece.first_prime_of(half)});
  }
  return histogram;
}

}  // namespace

std::vector<GapClass> gap_histogram(const Scheduler& scheduler, Range range) {
  const auto work = [](const SieveUnit& unit) {
    GapHistogram part;
    for (const u64 prime : kPrimesWithoutBits) {
      if (unit.own.contains(prime)) part += {{}, {prime, prime}};
    }
    fold_primes(unit.sieve, unit.stretch, CountGaps{},
                [&](const FoldResult& piece) { part += histogram_of(piece); });
    return part;
  };
  return scheduler.run(sieve_phase({"gaps", range}, work)).classes;
}

std::vector<GapClass> record_gaps(const std::vector<GapClass>& histogram) {
  std::vector<GapClass> records;
  for (const GapClass& larger : histogram) {
    while (!records.empty() && records.back().first_prime > larger.first_prime) records.pop_back();
    records.push_back(larger);
  }
  return records;
}

void list_gaps(const Scheduler& scheduler, Range range, u64 least, const PairSink& visit) {
  scheduler.engine().coverage.require(range);  // before any row is passed on
  if (least > range.stop - range.start && scheduler.checkpoint() == nullptr) return;

  // Few gaps are as long as several times the mean.
  const double mean_gap = std::log(range.stop + 3.0);
  const SieveJob job{
      .id = fmt::format("gaps --min {}", least),
      .range = range,
      .output = {.sink = reading_pairs([&](u64 prime, u64 next) { visit(next - prime, prime); }),
                 .bytes_per_index =
                     16 / mean_gap * std::exp(-static_cast<double>(least) / mean_gap),
                 .is_replayed = true},
      .margin = {kBeyondAnyGap, range.stop}};

  // A gap belongs to the unit that it starts in.
  scheduler.run(sieve_phase(job, [least](const SieveUnit& unit) {
    const auto take = [&](std::span<const u64> ends) {
      while (!ends.empty() && ends[ends.size() - 2] > unit.own.stop)
        ends = ends.first(ends.size() - 2);
      unit.output(files::bytes_of(ends));
    };
    BoundaryPairs boundaries(unit.own, [&](u64 prime, u64 next) {
      if (next - prime >= least) take(std::array{prime, next});
    });
    select_primes(unit.sieve, unit.stretch,
                  GapSelector{static_cast<u32>(std::min<u64>(least, kMaxU32))},
                  {[&](const FoldResult& piece) { boundaries.cross(piece); }, take, true});
    return NoResult{};
  }));
}

}  // namespace warpsieve
