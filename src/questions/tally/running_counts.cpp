// A unit's output is pairs: a multiple of the step or the unit's end, and the number of primes
// since the last pair.
#include "questions/tally/running_counts.hpp"

#include <utility>

#include "matches/matches.hpp"
#include "matches/sieve_phase.hpp"

namespace warpsieve {
namespace {

// For long steps: no chunk passes a multiple, so plain counts will do.
void count_chunks_between(const SieveUnit& unit, u64 step) {
  const auto to_next_multiple = [&](Range rest) { return rest.up_to_multiple(step); };
  u64 unreported = 0;
  for_each_chunk(unit.sieve, unit.stretch, {Need::kCount, to_next_multiple}, [&](Range chunk) {
    return [&, chunk, count = start_count(unit.sieve, chunk)] {
      unreported += count();
      if (chunk.stop == unit.own.stop || chunk.stop % step == 0)
        unit.output(files::bytes_of(std::array{chunk.stop, std::exchange(unreported, 0)}));
    };
  });
}

void fold_steps(const SieveUnit& unit, u64 step) {
  const CountSteps fold{{}, step};
  std::vector<u64> pairs;
  u64 unreported = 0;
  const FoldSink take = [&](const FoldResult& piece) {
    pairs.clear();
    u128 multiple = u128{fold.stretch_of(piece.range.start)} * step;
    Range stretch = piece.range;
    for (const u32 count : piece.counters) {
      stretch.stop = static_cast<u64>(std::min<u128>(multiple, piece.range.stop));
      unreported += count + count_primes_without_bits(stretch);
      if (stretch.stop == multiple || stretch.stop == unit.own.stop)
        pairs.insert(pairs.end(), {stretch.stop, std::exchange(unreported, 0)});
      stretch.start = stretch.stop + 1;
      multiple += step;
    }
    unit.output(files::bytes_of(pairs));
  };
  const auto within_counters = [&](Range rest) { return rest.first(step * (kMostCounters - 1)); };
  for_each_chunk(unit.sieve, unit.stretch, {Need::kBits, within_counters},
                 [&](Range chunk) { return start_fold(unit.sieve, chunk, fold, take); });
}

}  // namespace

std::string Steps::question() const { return fmt::format("count --every {}", step); }

void count_every(const Scheduler& scheduler, Range range, u64 step, const PairSink& row) {
  u64 total = 0;
  const auto add = [&](u64 x, u64 more) {
    total += more;
    if (x == range.stop || (x % step == 0 && x > range.start)) row(x, total);
  };
  const auto need_of = [step](const Engine& engine) {
    return step >= engine.least_efficient_count ? Need::kCount : Need::kBits;
  };
  const auto start = [&](const Engine& engine, Range indices) {
    const Need need = need_of(engine);
    return sieve_worker(engine, indices, need, {}, [=](const SieveUnit& unit) {
      (need == Need::kCount ? count_chunks_between : fold_steps)(unit, step);
      return NoResult{};
    });
  };
  const PhaseOutput output{reading_pairs(add), 16 / static_cast<double>(step), true};
  scheduler.run(Phase<NoResult>{
      sieve_spec({Steps{range, step}.question(), range, need_of(scheduler.engine()), output}),
      start});
}

void count_every(const Scheduler& scheduler, const Steps& steps, const WidePairSink& row) {
  if (const std::optional<Range> range = steps.range.narrow())
    return count_every(scheduler, *range, static_cast<u64>(std::min<u128>(steps.step, kMaxU64)),
                       row);
  count_wide_matches_every(scheduler, {}, steps, 1,
                           [&](u128 x, std::span<const u64> counts) { row(x, counts.front()); });
}

}  // namespace warpsieve
