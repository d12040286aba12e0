#include "algorithms/gaps/gaps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "algorithms/boundary_pairs.hpp"

namespace warpsieve {
namespace {

// The gaps within a stretch, and its outer primes, which are 0 if it has none.
struct Histogram {
  std::vector<GapClass> classes;
  Range ends;

  // Gaps must come in the order of their places.
  void add(const GapClass& more) {
    const auto own = std::ranges::lower_bound(classes, more.gap, {}, &GapClass::gap);
    if (own != classes.end() && own->gap == more.gap) {
      own->count += more.count;
    } else {
      classes.insert(own, more);
    }
  }

  void append(const Histogram& next) {
    if (next.ends.start == 0) return;
    if (ends.stop != 0) add({next.ends.start - ends.stop, 1, ends.stop});
    for (const GapClass& more : next.classes) add(more);
    ends = {ends.start != 0 ? ends.start : next.ends.start, next.ends.stop};
  }

  void keep(files::Archive& archive) { archive(classes, ends); }
};

Histogram histogram_of(const FoldResult& piece) {
  if (piece.counters.back() != 0) {
    throw WrongResult(fmt::format("a gap from {} to {} is larger than any below 2^64",
                                  piece.range.start, piece.range.stop));
  }
  Histogram histogram{{}, piece.ends().value_or(Range{})};
  for (u32 half = 0; half < piece.counters.size(); ++half) {
    if (piece.counters[half] != 0)
      histogram.classes.push_back(
          {u64{2} * half, piece.counters[half], piece.first_prime_of(half)});
  }
  return histogram;
}

}  // namespace

std::vector<GapClass> gap_histogram(const Crew& crew, const Job& job) {
  const auto work = [](Engine& engine, const Job& share, const files::ByteSink& /*output*/) {
    Histogram part;
    for (const u64 prime : kPrimesWithoutBits) {
      if (share.range.contains(prime)) part.append({{}, {prime, prime}});
    }
    fold_primes(engine, share, CountGaps{},
                [&](const FoldResult& piece) { part.append(histogram_of(piece)); });
    return part;
  };
  Histogram total;
  run_task(crew, job, {"gaps"}, total, work, std::mem_fn(&Histogram::append));
  return total.classes;
}

std::vector<GapClass> record_gaps(const std::vector<GapClass>& histogram) {
  std::vector<GapClass> records;
  for (const GapClass& larger : histogram) {
    while (!records.empty() && records.back().first_prime > larger.first_prime) records.pop_back();
    records.push_back(larger);
  }
  return records;
}

void list_gaps(const Crew& crew, const Job& job, u64 least, const PairSink& visit) {
  crew.first().require_covered(job.range);  // before anything is given
  // Few are as long as several times the mean.
  const double mean_gap = std::log(job.range.stop + 3.0);
  const Task task{
      .question = fmt::format("gaps --min {}", least),
      .output = reading_pairs([&](u64 prime, u64 next) { visit(next - prime, prime); }),
      .output_bytes_per_number = 16 / mean_gap * std::exp(-static_cast<double>(least) / mean_gap),
      .repeats_output = true};

  // A gap belongs to the share that it starts in.
  add_up(crew, job, task, [&](Engine& engine, const Job& share, const files::ByteSink& output) {
    const auto take = [&](std::span<const u64> ends) {
      while (!ends.empty() && ends[ends.size() - 2] > share.range.stop)
        ends = ends.first(ends.size() - 2);
      output(files::bytes_of(ends));
    };
    BoundaryPairs boundaries(share.range, [&](u64 prime, u64 next) {
      if (next - prime >= least) take(std::array{prime, next});
    });
    select_primes(engine, with_margin(share, kBeyondAnyGap, job.range),
                  GapSelector{static_cast<u32>(std::min<u64>(least, kMaxU32))},
                  {[&](const FoldResult& piece) { boundaries.cross(piece); }, take, true});
    return 0;
  });
}

}  // namespace warpsieve
