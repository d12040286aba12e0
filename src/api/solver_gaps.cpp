// The solver's questions about gaps.
#include <cmath>

#include "api/solver.hpp"
#include "questions/gaps/reader.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve {
namespace {

constexpr Takes kTakesOfGaps{.question = "gaps", .bare_by_first = true};

// Among all primes, a search for gaps of at least `least` need not find every prime.
Workload searching(Workload work, const Selection& selection, WideRange range, u64 least) {
  if (!selection.is_primes() || range.start > range.stop) return work;
  work.cpu_seconds = [=](u32 threads) {
    return gap_search_seconds(cpu::make_engine(threads), range, least);
  };
  return work;
}

WideRange range_of_gaps(const Job& job, const Request& request, const Selection& selection) {
  return request.by_first ? with_last_gap(job.scheduler, selection, request.range) : request.range;
}

}  // namespace

std::vector<GapClass> Solver::gap_histogram(const Request& request) {
  const Selection selection = request.checked(kTakesOfGaps);
  return solve(matching(selection, request.range, gaps::kGapUsage), request, [&](const Job& job) {
    const WideRange range = range_of_gaps(job, request, selection);
    note_primality(greatest_member(selection, range));
    return warpsieve::gap_histogram(job.scheduler, selection, range);
  });
}

void Solver::list_gaps(const Request& request, GapFilter filter, const PairSink& row) {
  const Selection selection = request.checked(kTakesOfGaps);
  if (!std::isfinite(filter.merit) || filter.merit < 0)
    throw RequestError("a merit must be a number of at least 0");
  const Workload work = searching(matching(selection, request.range, gaps::kGapUsage), selection,
                                  request.range, least_gap_for(filter, request.range.start));
  solve(work, request, [&](const Job& job) {
    const WideRange range = range_of_gaps(job, request, selection);
    note_primality(greatest_member(selection, range));
    // There can be billions of rows, and only a guest's callback needs the guard.
    warpsieve::list_gaps(job.scheduler, selection, range, filter,
                         engines_.options().is_guest ? job.caller.guard(row) : row);
  });
}

void Solver::list_record_gaps(const Request& request, const PairSink& row) {
  const Selection selection = request.checked(kTakesOfGaps);
  // The records soon reach a merit of about the logarithm of the width.
  const GapFilter typical{.merit = 0.7 * std::log(request.range.width())};
  const Workload work = searching(matching(selection, request.range, gaps::kGapUsage), selection,
                                  request.range, least_gap_for(typical, request.range.start));
  solve(work, request, [&](const Job& job) {
    const WideRange range = range_of_gaps(job, request, selection);
    note_primality(greatest_member(selection, range));
    warpsieve::list_record_gaps(job.scheduler, selection, range, job.caller.guard(row));
  });
}

}  // namespace warpsieve
