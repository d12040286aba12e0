// Running counts of matches past 2^64.
#include "matches/match_phase.hpp"
#include "matches/matches.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/windows.hpp"
#include "questions/tally/running_counts.hpp"

namespace warpsieve {
namespace {

using namespace patterns;

// Each of these steps is a count with phases of its own, which a checkpoint must hold.
constexpr u128 kMostCountedSteps = 1000;

void count_each_step(const Scheduler& scheduler, const Selection& query, const Steps& steps,
                     const WideResidueRowSink& row) {
  u64 total = 0;
  u128 start = steps.range.start;
  for (u128 index = 0; index < steps.size(); ++index) {
    // A tuplet that ends in this step may start in an earlier one.
    const WideRange own(start - std::min<u128>(start - steps.range.start, query.reach),
                        steps[index]);
    scheduler.within_share(1 / static_cast<double>(steps.size() - index), [&] {
      total += static_cast<u64>(count_wide_matches(scheduler, query, own));
    });
    row(own.stop, {&total, 1});
    start = own.stop + 1;
  }
}

// The output of a unit is the n of its matches. A row is given once a match lies beyond it.
void list_all_steps(const Scheduler& scheduler, const Selection& query, const Steps& steps,
                    u32 modulus, const WideResidueRowSink& row) {
  std::vector<u64> totals(modulus);
  const u128 rows = steps.size();
  u128 next_row = 0;
  u128 x = steps[0];
  const auto add = [&](std::span<const u8> bytes) {
    for (const u128 n : files::values_in<u128>(bytes)) {
      for (; x < n + query.reach; x = steps[++next_row]) row(x, totals);
      ++totals[n % modulus];
    }
  };
  const auto write = [&](const MatchUnit& unit) {
    unit.list_wide(unit.work.indices, [&](std::span<const u128> members) {
      std::vector<u128> starts;
      for (std::size_t first = 0; first < members.size(); first += query.size())
        starts.push_back(query.start_of(members[first]));
      unit.work.output(files::bytes_of(starts));
    });
    return NoResult{};
  };
  for_each_window(scheduler, query, steps.range, [&](const Selection& own, Range window) {
    const PhaseOutput output{add, sizeof(u128) * members_per_number(own, window) / query.size(),
                             true};
    scheduler.run(match_phase(
        scheduler, {"starts " + own.options(), own, window, {.lists = true}, output}, write));
  });
  for (; next_row < rows; ++next_row) row(steps[next_row], totals);
}

}  // namespace

void count_wide_matches_every(const Scheduler& scheduler, const Selection& query,
                              const Steps& steps, u32 modulus, const WideResidueRowSink& row) {
  scheduler.name_job(fmt::format("count {} --every {}, by residue modulo {}", query.options(),
                                 steps.step, modulus),
                     steps.range);
  if (modulus == 1 && steps.size() <= kMostCountedSteps)
    return count_each_step(scheduler, query, steps, row);
  list_all_steps(scheduler, query, steps, modulus, row);
}

}  // namespace warpsieve
