#include "matches/match_phase.hpp"

namespace warpsieve::patterns {
namespace {

// The bins of one call. Every batch of the sieve may have to download them all.
constexpr u32 kMostBins = 1U << 16;

// With fewer matches in a bin, a list is no more work. With more in a step, a sieve for that step
// alone keeps even a GPU busy.
constexpr double kLeastMatchesInBin = 8;
constexpr double kMostMatchesInStep = 3e7;

void add_to(const Tally& tally, const MatchUnit& unit, Range part) {
  const std::optional<Range> own = part.overlap(unit.starts);
  if (unit.finder != nullptr && own)
    unit.finder->add_to(tally, {*own, unit.work.progress, unit.work.bookmarker});
}

}  // namespace

u64 MatchUnit::count(Range part) const {
  const std::optional<Range> own = part.overlap(starts);
  return finder != nullptr && own ? finder->count({*own, work.progress, work.bookmarker}) : 0;
}

WideSum MatchUnit::sum(Range part, Summand summand) const {
  WideSum total;
  add_to({summand, {}, {&total, 1}}, *this, part);
  return total;
}

void MatchUnit::list(Range part, const NumberSink& sink) const {
  const std::optional<Range> own = part.overlap(starts);
  if (finder != nullptr && own) finder->list({*own, work.progress}, sink);
}

void MatchUnit::list_wide(Range part, const WideNumberSink& sink) const {
  const std::optional<Range> own = part.overlap(starts);
  if (finder != nullptr && own) finder->list_wide({*own, work.progress}, sink);
}

void MatchUnit::tally_steps(Range part, std::optional<Summand> summand, Bins bins,
                            const std::function<void(std::span<const WideSum>)>& take) const {
  const double in_chunk = finder != nullptr ? finder->chunk_width() / bins.step : kMostBins;
  const u32 most_steps = kMostBins / bins.modulus;
  const auto steps = static_cast<u64>(std::clamp<double>(in_chunk, 1, most_steps));
  const auto after_steps = [&](u64 end, u64 more) {
    return static_cast<u64>(std::min<u128>(end + u128{bins.step} * more, part.stop));
  };
  std::vector<WideSum> totals;
  for (std::optional<Range> rest = part; rest;) {
    const Range some{rest->start, after_steps(bins.first_end, steps - 1)};
    totals.assign(bins.of(some).stop + 1, {});
    add_to({summand, bins, totals}, *this, some);
    take(totals);
    bins.first_end = after_steps(some.stop, 1);
    rest = rest->after(some);
  }
}

std::optional<Usage> usage_for_tally(double step, double matches_per_step, u32 modulus) {
  if (modulus > kMostBins || matches_per_step < kLeastMatchesInBin * modulus ||
      (modulus == 1 && matches_per_step > kMostMatchesInStep))
    return std::nullopt;
  const u32 most_steps = kMostBins / modulus;
  return Usage{
      .widest_stretch = std::min(step * most_steps, 0x1p64), .sums = true, .has_bins = true};
}

std::optional<WideRange> member_range(const Selection& query, Range range) {
  if (query.tuplet == 1 || query.reach != 0) return query.numbers_of(range);
  std::optional<WideRange> all;
  for (const Indexing& own : index_patterns(query, range)) {
    const WideRange more(own.members.least_at(0), own.members.greatest_at(own.indices.stop));
    all = WideRange(std::min(all.value_or(more).start, more.start),
                    std::max(all.value_or(more).stop, more.stop));
  }
  return all;
}

PhaseSpec match_spec(const Scheduler& scheduler, const MatchJob& job) {
  if (const std::optional<WideRange> members = member_range(job.query, job.range))
    scheduler.engine().coverage.require(*members);

  PhaseSpec spec{.id = job.id, .indices = job.range, .grain = kWordWidth, .output = job.output};
  spec.cost.cpu_seconds = [job](Range indices, const Engine& cpu) {
    const std::optional<Range> starts = starts_near(job, indices);
    return starts ? estimated_seconds(cpu, job.query, *starts, job.usage) : 0;
  };
  return spec;
}

// A running count asks for the tuplets that end in a unit, which may start before it.
std::optional<Range> starts_near(const MatchJob& job, Range indices) {
  const std::optional<Range> starts = job.query.starts_in(job.range);
  if (!starts) return std::nullopt;
  return starts->overlap(
      {indices.start - std::min<u64>(indices.start, job.query.reach), indices.stop});
}

}  // namespace warpsieve::patterns
