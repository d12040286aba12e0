// The solver's checks of its own engines.
#include "api/solver.hpp"
#include "matches/sieve_phase.hpp"
#include "verify/formula_checks.hpp"
#include "verify/known_values.hpp"
#include "verify/match_checks.hpp"

namespace warpsieve {
namespace {

// The formula is checked only if it is asked for by name.
Method method_to_verify(const Controls& controls) {
  return controls.method == Method::kCombinatorial ? Method::kCombinatorial : Method::kSieve;
}

// As far as an engine gets in about a second.
u64 usual_known_stop(Method method, bool is_gpu) {
  if (method == Method::kSieve) return is_gpu ? 10'000'000'000'000 : 10'000'000'000;
  return is_gpu ? 10'000'000'000'000'000'000U : 1'000'000'000'000'000;
}

}  // namespace

verify::Subject Solver::subject(const Job& job) {
  return {job.scheduler, has_table() ? std::optional(engines_.table()->checksum()) : std::nullopt,
          engines_.options().engine == EngineChoice::kReference};
}

verify::Comparison Solver::verify_range(WideRange range, bool all_answers,
                                        const Controls& controls) {
  const Method method = method_to_verify(controls);
  return solve(counting({range}, method), controls, [&](const Job& job) {
    if (settle_method(job, {range}, method) != Method::kSieve)
      return verify::check_formula(job.scheduler, range);
    note_primality(range.stop);
    if (range.narrow()) return verify::check_range(subject(job), *range.narrow(), all_answers);
    return all_answers ? verify::check_wide_answers(subject(job), range)
                       : verify::check_matches(subject(job), {}, range);
  });
}

verify::Comparison Solver::verify_sample(const verify::Sample& sample, const Controls& controls) {
  const Method method = method_to_verify(controls);
  return solve(counting({sample.range}, method), controls, [&](const Job& job) {
    if (settle_method(job, {sample.range}, method) != Method::kSieve)
      return verify::check_formula(job.scheduler, sample);
    note_primality(sample.range.stop);
    return verify::check_sample(subject(job), sample);
  });
}

std::pair<verify::Comparison, u128> Solver::verify_known(std::optional<u128> stop,
                                                         const Controls& controls) {
  if (!stop && (controls.checkpoint || engines_.options().cluster != nullptr))
    throw RequestError("give --known a STOP, so that the job is the same on any engine");
  if (stop && verify::known_values(*stop).empty())
    throw RequestError("no published value lies in this range; give a STOP of at least 2");

  const Method method = method_to_verify(controls);
  if (method == Method::kSieve && stop > kMaxU64) {
    throw RequestError(
        "STOP is above 2^64-1, the limit of --known for the sieve\nAdd --method combinatorial to "
        "check counts.");
  }
  const CountingJob counted{{0, stop.value_or(usual_known_stop(method, true))}};
  return solve(counting(counted, method), controls, [&](const Job& job) {
    const u128 limit = stop.value_or(usual_known_stop(method, !!job.scheduler.engine().gpu));
    const u128 last = verify::known_values(limit, method).back().x;
    return std::pair{settle_method(job, counted, method) == Method::kSieve
                         ? verify::check_known(subject(job), {0, static_cast<u64>(last)})
                         : verify::check_formula_on_known(job.scheduler, last),
                     last};
  });
}

verify::WideAudit Solver::audit(WideRange range, verify::ListEntries entries,
                                const Controls& controls) {
  return solve(matching_all({}, range, true), controls, [&](const Job& job) {
    return verify::audit_wide_list(job.scheduler, range, std::move(entries));
  });
}

}  // namespace warpsieve
