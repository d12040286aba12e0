// The solver's questions that take a method, or a double check.
#include "algorithms/counting/residues.hpp"
#include "algorithms/patterns/tuplets.hpp"
#include "algorithms/sieve_phase.hpp"
#include "api/solver.hpp"
#include "platform/files/checksum.hpp"
#include "schedule/cluster.hpp"
#include "verify/double_check.hpp"

namespace warpsieve {
namespace {

PiRoute route_for(const Controls& controls) {
  return controls.double_checks ? verify::double_checked_pi() : PiRoute{};
}

// Leaves a double check its share of the progress bar.
template <class Ask>
auto ask_first(const Job& job, const Controls& controls, Ask ask) {
  decltype(ask(job.scheduler)) answer{};
  job.scheduler.within_share(controls.double_checks ? 0.5 : 1,
                             [&] { answer = ask(job.scheduler); });
  return answer;
}

u64 checksum_of(const std::vector<u64>& counts) {
  return files::checksum_of(files::bytes_of(counts));
}

// Returns the checksum of the rows, if that is wanted.
u64 sieve_rows(const Scheduler& scheduler, Range range, u64 step, const WidePairSink& row,
               bool is_summed) {
  files::RunningChecksum checksum;
  count_every(scheduler, range, step, [&](u64 x, u64 count) {
    if (is_summed) checksum.add(files::bytes_of(std::array{x, count}));
    if (row) row(x, count);
  });
  return checksum.value();
}

}  // namespace

Method Solver::allowed_method(Method asked) const {
  const SolverOptions& options = engines_.options();
  const bool must_sieve = options.table || options.engine == EngineChoice::kReference ||
                          options.kernel != KernelChoice::kAuto;
  if (must_sieve && asked == Method::kCombinatorial)
    throw RequestError("a table cannot count by the combinatorial method");
  return must_sieve ? Method::kSieve : asked;
}

Workload Solver::counting(const CountingJob& job, Method asked) const {
  const Method method = job.settled_method(allowed_method(asked));
  return {[=](u32 threads) { return job.cpu_seconds(method, threads); },
          [=](const Engine& gpu) { job.require_room(method, gpu); }};
}

Method Solver::settle_method(const Job& job, const CountingJob& counted, Method asked,
                             const std::string& sieve_phase) {
  const Method allowed = allowed_method(asked);
  report_.method = choose_method(job.scheduler, counted, allowed, sieve_phase);
  const auto& notify = engines_.options().notify;
  if (notify && report_.method == Method::kSieve &&
      counted.settled_method(allowed) == Method::kAuto &&
      counted.cpu_seconds(Method::kSieve, 1) >
          100 * counted.cpu_seconds(Method::kCombinatorial, 1) + 600)
    notify(
        "sieving, to suit the memory or the checkpoint; --method combinatorial would be much "
        "quicker");
  return report_.method;
}

u128 Solver::count(WideRange range, const Controls& controls) {
  return solve(counting({range}, controls.method), controls, [&](const Job& job) -> u128 {
    job.scheduler.name_job("count", range);
    if (settle_method(job, {range}, controls.method) == Method::kCombinatorial)
      return count_by_formula(job.scheduler, range, route_for(controls));
    const u64 count = ask_first(job, controls, [&](const Scheduler& scheduler) {
      return count_by_sieving(scheduler, *range.narrow());
    });
    if (controls.double_checks) verify::recount(job.scheduler, *range.narrow(), count);
    return count;
  });
}

u64 Solver::count(Range range, u32 k, const Controls& controls) {
  if (k == 1) return static_cast<u64>(count(WideRange(range), controls));
  return solve(sieving(range, Need::kBits), controls, [&](const Job& job) {
    const auto ask = [&](const Scheduler& scheduler) { return count_tuplets(scheduler, range, k); };
    const u64 count = ask_first(job, controls, ask);
    if (controls.double_checks) verify::ask_second_engine(job.scheduler, range, count, ask);
    return count;
  });
}

std::vector<u64> Solver::count_residues(Range range, u32 modulus, const Controls& controls) {
  return solve(sieving(range, Need::kBits, kNanosecondsToVisit), controls, [&](const Job& job) {
    const auto ask = [&](const Scheduler& scheduler) {
      return warpsieve::count_residues(scheduler, range, modulus);
    };
    std::vector<u64> counts = ask_first(job, controls, ask);
    if (controls.double_checks) {
      verify::ask_second_engine(job.scheduler, range, checksum_of(counts),
                                [&](const Scheduler& second) { return checksum_of(ask(second)); });
    }
    return counts;
  });
}

void Solver::count_every(const Steps& steps, const WidePairSink& row, const Controls& controls) {
  const CountingJob counted{steps.range, static_cast<double>(steps.size())};
  solve(counting(counted, controls.method), controls, [&](const Job& job) {
    job.scheduler.name_job(steps.question(), steps.range);
    const WidePairSink guarded = job.caller.guard(row);
    // A checkpoint keeps the rows of one method only.
    if (settle_method(job, counted, controls.method, steps.question()) == Method::kCombinatorial)
      return count_every_by_formula(job.scheduler, steps, guarded, route_for(controls));

    const Range range = *steps.range.narrow();
    const auto step = static_cast<u64>(std::min<u128>(steps.step, kMaxU64));
    const u64 checksum = ask_first(job, controls, [&](const Scheduler& scheduler) {
      return sieve_rows(scheduler, range, step, guarded, controls.double_checks);
    });
    // Only rank 0 has seen the rows.
    const Cluster* const cluster = engines_.options().cluster;
    if (!controls.double_checks || (cluster != nullptr && !cluster->is_root())) return;
    verify::ask_second_engine(job.scheduler, range, checksum, [&](const Scheduler& second) {
      return sieve_rows(second, range, step, {}, true);
    });
  });
}

u64 Solver::nth(const NthQuery& query, const Controls& controls) {
  const CountingJob counted{likely_range(query)};
  return solve(counting(counted, controls.method), controls, [&](const Job& job) {
    name_job(job.scheduler, query);
    const Method method = settle_method(job, counted, controls.method);
    const u64 prime = ask_first(job, controls, [&](const Scheduler& scheduler) {
      return nth_prime(scheduler, query, method);
    });
    if (controls.double_checks) verify::recount(job.scheduler, query, prime, method);
    return prime;
  });
}

}  // namespace warpsieve
