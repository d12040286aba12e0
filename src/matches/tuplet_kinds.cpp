#include "matches/tuplet_kinds.hpp"

#include <deque>

#include "matches/finder.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/tuplets.hpp"
#include "questions/tally/method.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/host_folds.hpp"

namespace warpsieve {

bool prefers_one_pass(const Engine& cpu, Range range, std::span<const u32> kinds) {
  double apart = 0;
  for (const u32 k : kinds) {
    const Selection query = Selection::of_tuplets(k);
    if (k == 1) {
      apart += CountingJob{range}.cpu_seconds(Method::kAuto, cpu.threads);
    } else if (const std::optional<Range> starts = query.starts_in(range)) {
      apart += patterns::estimated_seconds(cpu, query, *starts, {});
    }
  }
  const double folding = 1e-9 * kNanosecondsToFold * range.width() * kinds.size() / cpu.threads;
  return cpu::sieving_seconds(range, Need::kBits, cpu.threads, cpu.memory_cap) + folding < apart;
}

std::vector<u64> count_in_one_pass(const Scheduler& scheduler, Range range,
                                   std::span<const u32> kinds) {
  const auto count = [kinds](const SieveUnit& unit) {
    std::deque<TupletCounter> counters;
    for (const u32 k : kinds) counters.emplace_back(unit.own, k);
    read_bits(unit.sieve, unit.stretch, [&](const PrimeBits& bits) {
      for (TupletCounter& counter : counters)
        counter.add(fold_on_host(bits, counter.fold(), unit.engine.threads));
    });
    std::vector<u64> counts;
    counts.reserve(kinds.size());
    for (const TupletCounter& counter : counters) counts.push_back(counter.count());
    return counts;
  };
  using Counts = std::vector<u64>;
  auto phase = sieve_phase<Counts>({"count several kinds of tuplet", range}, count,
                                   [](Counts& total, const Counts& all) { total = all; });
  // Each k would need a margin of its own, so the range is one unit.
  phase.spec.grain = kMaxU64;
  return scheduler.run(phase);
}

}  // namespace warpsieve
