// The solver's questions that take a pattern, a kind of tuplet or a residue class.
#include "algorithms/patterns/match_phase.hpp"
#include "algorithms/patterns/tuplet_kinds.hpp"
#include "algorithms/sieve_phase.hpp"
#include "api/solver.hpp"
#include "platform/files/checksum.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "verify/double_check.hpp"
#include "verify/match_checks.hpp"

namespace warpsieve {
namespace {

u64 checksum_of(const std::vector<u64>& numbers) {
  return files::checksum_of(files::bytes_of(numbers));
}

// The numbers that a second engine must be ready for.
Range numbers_for(const PatternQuery& query, Range range) {
  return patterns::member_range(query, range).value_or(range);
}

// Asks a second engine too, if the controls say so.
template <class Ask>
std::vector<u64> ask_checked(const Job& job, const Controls& controls, Range numbers, Ask ask) {
  std::vector<u64> answer = ask_first(job, controls, ask);
  if (controls.double_checks) {
    verify::ask_second_engine(job.scheduler, numbers, checksum_of(answer),
                              [&](const Scheduler& second) { return checksum_of(ask(second)); });
  }
  return answer;
}

}  // namespace

Workload Solver::matching(const PatternQuery& query, Range range, bool lists) const {
  if (query.is_primes()) return sieving(range, Need::kBits, kNanosecondsToVisit);
  if (!query.can_be_folded() && engines_.options().kernel != KernelChoice::kAuto)
    throw RequestError("--kernel names a sieve of all primes, and this job has its own; drop it");
  patterns::member_range(query, range);  // which refuses members that are too large

  const std::optional<Range> starts = query.starts_in(range);
  if (!starts) return {};
  return {[=](u32 threads) {
            return patterns::estimated_seconds(cpu::make_engine(threads), query, *starts, {lists});
          },
          [=](const Engine& gpu) { patterns::require_room(gpu, query, *starts, {lists}); }};
}

u64 Solver::count(Range range, const PatternQuery& query, const Controls& controls) {
  if (query.is_primes()) return static_cast<u64>(count(WideRange(range), controls));
  return solve(matching(query, range, false), controls, [&](const Job& job) {
    u64 count = 0;
    job.scheduler.within_share(controls.double_checks ? 0.5 : 1, [&] {
      for_each_piece(job, "count " + query.options(), range, query.reach,
                     [&](Range piece) { count += count_matches(job.scheduler, query, piece); });
    });
    if (controls.double_checks) {
      verify::ask_second_engine(
          job.scheduler, numbers_for(query, range), count,
          [&](const Scheduler& second) { return count_matches(second, query, range); });
    }
    return count;
  });
}

std::vector<u64> Solver::count_tuplet_kinds(Range range, std::span<const u32> kinds,
                                            const Controls& controls) {
  const Workload work = sieving(range, Need::kBits);
  bool takes_one_pass = false;
  if (kinds.size() > 1) {
    with_engine(work, [&](const Engine& engine) {
      takes_one_pass = engine.cpu && prefers_one_pass(engine, range, kinds);
    });
  }
  if (takes_one_pass) {
    return solve(work, controls,
                 [&](const Job& job) { return count_in_one_pass(job.scheduler, range, kinds); });
  }

  // Each count gets an equal share of the progress.
  std::vector<u64> counts;
  Controls own = controls;
  if (controls.progress) {
    own.progress = [&](Progress progress) {
      controls.progress({(static_cast<double>(counts.size()) + progress.done) / kinds.size()});
    };
  }
  for (const u32 k : kinds) counts.push_back(count(range, PatternQuery::of_tuplets(k), own));
  return counts;
}

std::vector<u64> Solver::count_residues(Range range, const PatternQuery& query, u32 modulus,
                                        const Controls& controls) {
  return solve(matching(query, range, true), controls, [&](const Job& job) {
    return ask_checked(job, controls, numbers_for(query, range), [&](const Scheduler& scheduler) {
      return count_match_residues(scheduler, query, range, modulus);
    });
  });
}

void Solver::count_every(Range range, const PatternQuery& query, u64 step, u32 modulus,
                         const ResidueRowSink& row, const Controls& controls) {
  // Returns the checksum of the rows.
  const auto ask = [&](const Scheduler& scheduler, const ResidueRowSink& sink) {
    files::RunningChecksum checksum;
    count_matches_every(scheduler, query, range, step, modulus,
                        [&](u64 x, std::span<const u64> counts) {
                          if (controls.double_checks) checksum.add(files::bytes_of(counts));
                          if (sink) sink(x, counts);
                        });
    return checksum.value();
  };
  solve(matching(query, range, true), controls, [&](const Job& job) {
    const u64 checksum = ask_first(job, controls, [&](const Scheduler& scheduler) {
      return ask(scheduler, job.caller.guard(row));
    });
    if (!controls.double_checks || is_follower()) return;  // which has seen no rows
    verify::ask_second_engine(job.scheduler, numbers_for(query, range), checksum,
                              [&](const Scheduler& second) { return ask(second, {}); });
  });
}

std::vector<u64> Solver::nth(const NthQuery& nth, const PatternQuery& query,
                             const Controls& controls) {
  if (query.is_primes()) return {this->nth(nth, controls)};
  const Range likely = likely_range(query, nth);
  return solve(matching(query, likely, false), controls, [&](const Job& job) {
    return ask_checked(job, controls, numbers_for(query, likely), [&](const Scheduler& scheduler) {
      return nth_match(scheduler, query, nth);
    });
  });
}

u128 Solver::sum(Range range, const PatternQuery& query, const Controls& controls) {
  return solve(matching(query, range, true), controls,
               [&](const Job& job) { return sum_matches(job.scheduler, query, range); });
}

std::vector<GapClass> Solver::gap_histogram(Range range, ResidueClass residue_class,
                                            const Controls& controls) {
  return solve(
      matching(PatternQuery().within(residue_class), range, true), controls,
      [&](const Job& job) { return class_gap_histogram(job.scheduler, residue_class, range); });
}

void Solver::list_gaps(Range range, ResidueClass residue_class, u64 least, const PairSink& row,
                       const Controls& controls) {
  solve(matching(PatternQuery().within(residue_class), range, true), controls, [&](const Job& job) {
    list_class_gaps(job.scheduler, residue_class, range, least, job.caller.guard(row));
  });
}

verify::Comparison Solver::verify_matches(Range range, const PatternQuery& query,
                                          const Controls& controls) {
  return solve(matching(query, range, true), controls,
               [&](const Job& job) { return verify::check_matches(subject(job), query, range); });
}

}  // namespace warpsieve
