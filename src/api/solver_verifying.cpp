// The solver's checks of its own engines.
#include "api/solver.hpp"
#include "verify/formula_checks.hpp"
#include "verify/known_values.hpp"

namespace warpsieve {
namespace {

// The formula is checked only if it is asked for by name.
Method method_to_verify(const Request& request) {
  return request.method == Method::kCombinatorial ? Method::kCombinatorial : Method::kSieve;
}

// As far as an engine gets in about a second.
u64 usual_known_stop(Method method, bool is_gpu) {
  if (method == Method::kSieve) return is_gpu ? 10'000'000'000'000 : 10'000'000'000;
  return is_gpu ? 10'000'000'000'000'000'000U : 1'000'000'000'000'000;
}

// A request that names a selection has its list compared, even if that is of all primes.
verify::Subject selecting(verify::Subject subject, const Request& request) {
  if (request.tuplet || request.pattern || request.mod) subject.selection = request.selection();
  return subject;
}

}  // namespace

verify::Subject Solver::subject(const Job& job) {
  return {job.scheduler, has_table() ? std::optional(engines_.table()->checksum()) : std::nullopt,
          engines_.options().engine == EngineChoice::kReference};
}

verify::Comparison Solver::verify_range(const Request& request, bool all_answers) {
  const std::string question = all_answers ? request.spelled("folds") : "verify";
  const Selection selection =
      request.checked({.question = question.c_str(), .formula = !all_answers});
  if (request.is_empty()) return {};
  const WideRange range = request.range;
  const Method method = method_to_verify(request);
  const Workload work = selection.is_primes() ? counting({range}, method)
                                              : matching(selection, range, {.lists = true});
  return solve(work, request, [&](const Job& job) {
    if (selection.is_primes() && settle_method(job, {range}, method) != Method::kSieve)
      return verify::check_formula(job.scheduler, range);
    return verify::check_range(selecting(subject(job), request), range, all_answers);
  });
}

verify::Comparison Solver::verify_sample(const Request& request, u64 windows, u64 seed) {
  const Selection selection = request.checked({.question = "verify", .formula = true});
  if (request.is_empty()) return {};
  const auto sample = verify::Sample::of(request.range, windows, seed);
  const Method method = method_to_verify(request);
  const Workload work = selection.is_primes() ? counting({sample.range}, method)
                                              : matching(selection, sample.range, {.lists = true});
  return solve(work, request, [&](const Job& job) {
    if (selection.is_primes() && settle_method(job, {sample.range}, method) != Method::kSieve)
      return verify::check_formula(job.scheduler, sample);
    return verify::check_sample(selecting(subject(job), request), sample);
  });
}

std::pair<verify::Comparison, u128> Solver::verify_known(const Request& request,
                                                         std::optional<u128> stop) {
  const std::string question = request.spelled("known");
  request.checked({.question = question.c_str(), .selection = false, .formula = true});
  if (!stop && (request.checkpoint || engines_.options().cluster != nullptr))
    throw RequestError("give --known a STOP, so that the job is the same on any engine");
  if (stop && verify::known_values(*stop).empty())
    throw RequestError("no published value lies in this range; give a STOP of at least 2");

  const Method method = method_to_verify(request);
  if (method == Method::kSieve && stop > kMaxU64) {
    throw RequestError(
        "STOP is above 2^64-1, the limit of --known for the sieve\nAdd --method combinatorial to "
        "check counts.");
  }
  Request whole = request;
  whole.range = {0, stop.value_or(usual_known_stop(method, true))};
  return solve(counting({whole.range}, method), whole, [&](const Job& job) {
    const u128 limit = stop.value_or(usual_known_stop(method, !!job.scheduler.engine().gpu));
    const u128 last = verify::known_values(limit, method).back().x;
    return std::pair{settle_method(job, {whole.range}, method) == Method::kSieve
                         ? verify::check_known(subject(job), {0, static_cast<u64>(last)})
                         : verify::check_formula_on_known(job.scheduler, last),
                     last};
  });
}

verify::Audit Solver::audit(const Request& request, verify::ListEntries entries) {
  const Selection selection =
      request.checked({.question = request.is_command_line ? "--list" : "audit"});
  entries.reduce_to_starts(selection);
  if (request.is_empty()) return {.entries = entries.size(), .outside = entries.size()};
  return solve(matching(selection, request.range, {.lists = true}), request, [&](const Job& job) {
    return verify::audit_list(job.scheduler, selection, request.range, std::move(entries));
  });
}

}  // namespace warpsieve
