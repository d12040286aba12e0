#include "matches/matches.hpp"

#include "matches/density.hpp"
#include "matches/match_phase.hpp"
#include "questions/tally/count.hpp"
#include "questions/tally/sum.hpp"

namespace warpsieve {
namespace {

using namespace patterns;

// Above here, a sieve takes long enough to prepare that a reader would notice. So a short phase
// goes first, with enough lines to fill a pipe.
constexpr u64 kLeastStartForHead = 100'000'000'000'000;
constexpr u64 kHeadWords = 2048;

}  // namespace

u64 count_matches(const Scheduler& scheduler, const Selection& query, Range range) {
  if (query.is_primes()) return count_by_sieving(scheduler, range);
  const auto count = [](const MatchUnit& unit) { return unit.count(unit.work.indices); };
  return scheduler.run(match_phase(scheduler, {"count " + query.options(), query, range}, count));
}

u128 sum_matches(const Scheduler& scheduler, const Selection& query, Range range) {
  if (query.is_primes()) return sum_primes(scheduler, range);
  const auto add_up = [](const MatchUnit& unit) {
    return unit.sum(unit.work.indices, Summand::kValue).low;
  };
  return scheduler.run(
      match_phase(scheduler, {"sum " + query.options(), query, range, {.sums = true}}, add_up));
}

double members_per_number(const Selection& query, Range range) {
  // Any estimate will do for a range too narrow to repay a good one.
  if (range.width() < 1e6 && !query.is_primes()) return 0;
  const std::optional<Range> starts = query.starts_in(range);
  return starts ? query.size() * expected_matches(query, *starts) / range.width() : 0;
}

u64 run_list_phases(const Scheduler& scheduler, const MatchJob& job,
                    const std::function<u64(const MatchUnit&)>& work) {
  const Range whole = job.range;
  Phase<u64> phase = match_phase(scheduler, job, work);
  u64 total = 0;
  if (scheduler.checkpoint() == nullptr && whole.start >= kLeastStartForHead &&
      words_covering(whole) > 1000 * kHeadWords) {
    Phase<u64> head = phase;
    head.spec.indices = first_words(whole, kHeadWords);
    head.spec.share = head.spec.indices.width() / whole.width();
    total = scheduler.run(head);
    phase.spec.indices = whole.after(head.spec.indices).value();
  }
  return total + scheduler.run(phase);
}

void list_matches(const Scheduler& scheduler, const Selection& query, Range range,
                  const NumberSink& sink) {
  const PhaseOutput output{[&](std::span<const u8> bytes) { sink(files::values_in<u64>(bytes)); },
                           sizeof(u64) * members_per_number(query, range)};
  run_list_phases(scheduler, {"members " + query.options(), query, range, {.lists = true}, output},
                  [](const MatchUnit& unit) {
                    unit.list(unit.work.indices, [&](std::span<const u64> members) {
                      unit.work.output(files::bytes_of(members));
                    });
                    return 0;
                  });
}

}  // namespace warpsieve
