// The solver's questions that take a pattern, a kind of tuplet or a residue class.
#include "api/solver.hpp"
#include "matches/match_phase.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/tuplet_kinds.hpp"
#include "matches/windows.hpp"
#include "platform/files/checksum.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "verify/double_check.hpp"
#include "verify/match_checks.hpp"

namespace warpsieve {
namespace {

template <class Number>
u64 checksum_of(const std::vector<Number>& numbers) {
  return files::checksum_of(files::bytes_of(numbers));
}

// The numbers that a second engine must be ready for.
WideRange numbers_for(const Selection& query, WideRange range) {
  const u128 greatest = patterns::greatest_member(query, range);
  const double width = static_cast<double>(query.patterns.front().front().a) * range.width();
  return {width < static_cast<double>(greatest) ? greatest - static_cast<u128>(width) : 0,
          greatest};
}

// Asks a second engine too, if the controls say so.
template <class Ask>
auto ask_checked(const Job& job, const Controls& controls, WideRange numbers, Ask ask) {
  auto answer = ask_first(job, controls, ask);
  if (controls.double_checks) {
    verify::ask_second_engine(job.scheduler, numbers, checksum_of(answer),
                              [&](const Scheduler& second) { return checksum_of(ask(second)); });
  }
  return answer;
}

}  // namespace

void Solver::require_own_kernel() const {
  if (engines_.options().kernel == KernelChoice::kAuto) return;
  throw RequestError(
      "--kernel names a sieve of all primes below 2^64, and this job has its own; drop it");
}

Workload Solver::matching(const Selection& query, WideRange range, bool lists) const {
  const std::optional<Range> narrow = patterns::narrow_range(query, range);
  if (query.is_primes() && narrow) return sieving(*narrow, Need::kBits, kNanosecondsToVisit);
  if (!query.can_be_folded() || !narrow) require_own_kernel();

  const auto seconds = [=](u32 threads) {
    return patterns::estimate_over_windows(query, range, [&](const Selection& own, Range starts) {
      return patterns::estimated_seconds(cpu::make_engine(threads), own, starts, {lists});
    });
  };
  const auto require_room = [=](const Engine& gpu) {
    patterns::estimate_over_windows(query, range, [&](const Selection& own, Range starts) {
      patterns::require_room(gpu, own, starts, {lists});
      return 0;
    });
  };
  return {seconds, require_room};
}

Workload Solver::matching_all(const Selection& query, WideRange range, bool lists) {
  Workload work = matching(query, range, lists);
  const u128 greatest = patterns::greatest_member(query, range);
  // A table refuses a wide job here, before its first window has given any result.
  if (greatest > kMaxU64 && has_table())
    Coverage{coverage(), *engines_.options().table}.require({range.start, greatest});
  note_primality(greatest);
  return work;
}

u128 Solver::count(WideRange range, const Selection& query, const Controls& controls) {
  if (query.is_primes()) return count(range, controls);
  return solve(matching_all(query, range, false), controls, [&](const Job& job) {
    u128 count = 0;
    const auto add = [&](WideRange piece) {
      count += count_wide_matches(job.scheduler, query, piece);
    };
    job.scheduler.within_share(controls.double_checks ? 0.5 : 1, [&] {
      for_each_piece(job, "count " + query.options(), range, query.reach, add);
    });
    if (controls.double_checks) {
      verify::ask_second_engine(
          job.scheduler, numbers_for(query, range), count,
          [&](const Scheduler& second) { return count_wide_matches(second, query, range); });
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
  for (const u32 k : kinds)
    counts.push_back(static_cast<u64>(count(range, Selection::of_tuplets(k), own)));
  return counts;
}

std::vector<u64> Solver::count_residues(WideRange range, const Selection& query, u32 modulus,
                                        const Controls& controls) {
  return solve(matching_all(query, range, true), controls, [&](const Job& job) {
    return ask_checked(job, controls, numbers_for(query, range), [&](const Scheduler& scheduler) {
      return count_match_residues(scheduler, query, range, modulus);
    });
  });
}

void Solver::count_every(const Steps& steps, const Selection& query, u32 modulus,
                         const WideResidueRowSink& row, const Controls& controls) {
  const WideRange range = steps.range;
  // Returns the checksum of the rows.
  const auto ask = [&](const Scheduler& scheduler, const WideResidueRowSink& sink) {
    files::RunningChecksum checksum;
    const auto add = [&](u128 x, std::span<const u64> counts) {
      if (controls.double_checks) checksum.add(files::bytes_of(counts));
      if (sink) sink(x, counts);
    };
    if (const std::optional<Range> narrow = patterns::narrow_range(query, range)) {
      count_matches_every(scheduler, query, *narrow,
                          static_cast<u64>(std::min<u128>(steps.step, kMaxU64)), modulus, add);
    } else {
      count_wide_matches_every(scheduler, query, steps, modulus, add);
    }
    return checksum.value();
  };
  solve(matching_all(query, range, true), controls, [&](const Job& job) {
    const u64 checksum = ask_first(job, controls, [&](const Scheduler& scheduler) {
      return ask(scheduler, job.caller.guard(row));
    });
    if (!controls.double_checks || is_follower()) return;  // which has seen no rows
    verify::ask_second_engine(job.scheduler, numbers_for(query, range), checksum,
                              [&](const Scheduler& second) { return ask(second, {}); });
  });
}

std::vector<u128> Solver::nth(const NthQuery& nth, const Selection& query,
                              const Controls& controls) {
  if (query.is_primes()) return {this->nth(nth, controls)};
  const WideRange likely = likely_range(query, nth);
  return solve(matching(query, likely, false), controls, [&](const Job& job) {
    std::vector<u128> members =
        ask_checked(job, controls, numbers_for(query, likely),
                    [&](const Scheduler& scheduler) { return nth_match(scheduler, query, nth); });
    note_primality(std::ranges::max(members));
    return members;
  });
}

WideSum Solver::sum(WideRange range, const Selection& query, Summand summand,
                    const Controls& controls) {
  return solve(matching_all(query, range, true), controls, [&](const Job& job) {
    if (summand != Summand::kValue) return sum_terms(job.scheduler, query, range, summand);
    if (!patterns::narrow_range(query, range))
      job.scheduler.name_job("sum " + query.options(), range);
    return sum_wide_matches(job.scheduler, query, range);
  });
}

void Solver::sum_every(const Steps& steps, const Selection& query, Summand summand,
                       const SumRowSink& row, const Controls& controls) {
  solve(matching_all(query, steps.range, true), controls, [&](const Job& job) {
    sum_terms_every(job.scheduler, query, steps, summand, job.caller.guard(row));
  });
}

verify::Comparison Solver::verify_matches(WideRange range, const Selection& query,
                                          const Controls& controls) {
  return solve(matching_all(query, range, true), controls,
               [&](const Job& job) { return verify::check_matches(subject(job), query, range); });
}

}  // namespace warpsieve
