#include "questions/gaps/gaps.hpp"

#include <fmt/format.h>

#include "matches/sieve_phase.hpp"
#include "questions/gaps/histogram.hpp"

namespace warpsieve {
namespace {

GapHistogram histogram_of(const FoldResult& piece) {
  if (piece.counters.back() != 0) {
    throw WrongResult(fmt::format("a gap from {} to {} is larger than any below 2^64",
                                  piece.range.start, piece.range.stop));
  }
  const Range ends = piece.ends().value_or(Range{});
  GapHistogram histogram{{}, ends.start, ends.stop};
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
      if (unit.own.contains(prime)) part += {{}, prime, prime};
    }
    fold_primes(unit.sieve, unit.stretch, CountGaps{},
                [&](const FoldResult& piece) { part += histogram_of(piece); });
    return part;
  };
  return scheduler.run(sieve_phase({"gaps", range}, work)).classes;
}

}  // namespace warpsieve
