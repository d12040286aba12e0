// The gaps between neighbouring primes of one residue class. They can be of any size, so units do
// not look past their ends, and report their first and last primes instead.
#include <cmath>

#include "algorithms/gaps/histogram.hpp"
#include "algorithms/patterns/match_phase.hpp"
#include "algorithms/patterns/matches.hpp"
#include "algorithms/sieve_phase.hpp"

namespace warpsieve {

using namespace patterns;

std::vector<GapClass> class_gap_histogram(const Scheduler& scheduler, ResidueClass residue_class,
                                          Range range) {
  if (residue_class.is_all()) return gap_histogram(scheduler, range);
  const PatternQuery query = PatternQuery().within(residue_class);
  const auto work = [](const MatchUnit& unit) {
    GapHistogram part;
    unit.list(unit.work.indices, [&](std::span<const u64> primes) {
      for (const u64 prime : primes) part += {{}, {prime, prime}};
    });
    return part;
  };
  return scheduler
      .run(match_phase(scheduler, {"gaps " + query.options(), query, range, {.lists = true}}, work))
      .classes;
}

// A unit's output is (0, its first prime), the ends of its large gaps, and (its last prime, 0).
void list_class_gaps(const Scheduler& scheduler, ResidueClass residue_class, Range range, u64 least,
                     const PairSink& visit) {
  if (residue_class.is_all()) return list_gaps(scheduler, range, least, visit);
  u64 last_of_unit = 0;
  const auto join = [&](u64 prime, u64 next) {
    if (next == 0) {
      last_of_unit = prime;
      return;
    }
    if (prime == 0) prime = last_of_unit;
    if (prime != 0 && next - prime >= least) visit(next - prime, prime);
  };
  const auto work = [least](const MatchUnit& unit) {
    u64 last = 0;
    std::vector<u64> pairs;
    unit.list(unit.work.indices, [&](std::span<const u64> primes) {
      pairs.clear();
      for (const u64 prime : primes) {
        if (last == 0 || prime - last >= least) pairs.insert(pairs.end(), {last, prime});
        last = prime;
      }
      unit.work.output(files::bytes_of(pairs));
    });
    if (last != 0) unit.work.output(files::bytes_of(std::array<u64, 2>{last, 0}));
    return NoResult{};
  };

  const PatternQuery query = PatternQuery().within(residue_class);
  const double density = members_per_number(query, range);
  const MatchJob job{fmt::format("gaps --min {} {}", least, query.options()),
                     query,
                     range,
                     {.lists = true},
                     {reading_pairs(join), 16 * density * std::exp(-density * least), true}};
  scheduler.run(match_phase(scheduler, job, work));
}

}  // namespace warpsieve
