// The solver's prime races and Goldbach searches.
#include "api/solver.hpp"

namespace warpsieve {
namespace {

Range goldbach_range(const Request& request) {
  request.checked({.question = "goldbach", .selection = false, .wide_range = false});
  return request.is_empty() ? Range{} : request.range.narrow().value();
}

}  // namespace

std::vector<Lead> Solver::race(const Request& request, const Race& race, const PairSink& change) {
  const Selection selection = request.checked({.question = "race", .wide_range = false});
  race.check();
  if (request.is_empty()) return {Lead{}};
  const Range range = request.range.narrow().value();
  const Range counted{race.from_zero ? 0 : range.start, range.stop};
  return solve(matching(selection, counted, race_usage(selection)), request, [&](const Job& job) {
    return run_race(job.scheduler, selection, range, race, job.caller.guard(change));
  });
}

void Solver::list_goldbach_records(const Request& request, const PairSink& row) {
  const Range range = goldbach_range(request);
  solve(sieving(range, Need::kBits, kNanosecondsForGoldbachRecords), request, [&](const Job& job) {
    warpsieve::list_goldbach_records(job.scheduler, range, job.caller.guard(row));
  });
}

std::vector<LeastPrimeClass> Solver::goldbach_histogram(const Request& request) {
  const Range range = goldbach_range(request);
  return solve(sieving(range, Need::kBits, kNanosecondsForGoldbachHistogram), request,
               [&](const Job& job) { return warpsieve::goldbach_histogram(job.scheduler, range); });
}

}  // namespace warpsieve
