// The solver's questions about gaps.
#include <cmath>

#include "api/solver.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve {

Workload Solver::searching_gaps(WideRange range, ResidueClass residue_class, u64 least) {
  Workload work = matching_all(Selection().within(residue_class), range, true);
  if (!residue_class.is_all()) return work;
  work.cpu_seconds = [=](u32 threads) {
    return gap_search_seconds(cpu::make_engine(threads), range, least);
  };
  return work;
}

std::vector<WideGapClass> Solver::gap_histogram(WideRange range, ResidueClass residue_class,
                                                const Controls& controls) {
  return solve(
      matching_all(Selection().within(residue_class), range, true), controls,
      [&](const Job& job) { return class_gap_histogram(job.scheduler, residue_class, range); });
}

void Solver::list_gaps(WideRange range, ResidueClass residue_class, GapFilter filter,
                       const WidePairSink& row, const Controls& controls) {
  const u64 least = least_gap_for(filter, range.start);
  solve(searching_gaps(range, residue_class, least), controls, [&](const Job& job) {
    // There can be billions of rows, and only a guest's callback needs the guard.
    const WidePairSink guarded = engines_.options().is_guest ? job.caller.guard(row) : row;
    if (filter.merit == 0)
      return list_class_gaps(job.scheduler, residue_class, range, least, guarded);
    if (residue_class.is_all()) return list_gaps_by_merit(job.scheduler, range, filter, guarded);
    list_class_gaps(job.scheduler, residue_class, range, least, [&](u128 gap, u128 prime) {
      if (merit_of(gap, prime) >= filter.merit) guarded(gap, prime);
    });
  });
}

void Solver::list_record_gaps(WideRange range, ResidueClass residue_class, const WidePairSink& row,
                              const Controls& controls) {
  // The records soon reach a merit of about the logarithm of the width.
  const u64 typical = least_gap_for({.merit = 0.7 * std::log(range.width())}, range.start);
  solve(searching_gaps(range, residue_class, typical), controls, [&](const Job& job) {
    const WidePairSink guarded = job.caller.guard(row);
    if (residue_class.is_all()) return warpsieve::list_record_gaps(job.scheduler, range, guarded);
    for (const WideGapClass& record :
         record_gaps(class_gap_histogram(job.scheduler, residue_class, range)))
      guarded(record.gap, record.first_prime);
  });
}

}  // namespace warpsieve
