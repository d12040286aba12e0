// The solver's questions that take a method, and the pieces of a continued count.
#include "api/small_questions.hpp"
#include "api/solver.hpp"
#include "matches/sieve_phase.hpp"
#include "platform/files/checksum.hpp"
#include "verify/double_check.hpp"

namespace warpsieve {
namespace {

PiRoute route_for(const Controls& controls) {
  return controls.double_checks ? verify::double_checked_pi() : PiRoute{};
}

// Returns the checksum of the rows, if that is wanted.
u64 sieve_rows(const Scheduler& scheduler, const Steps& steps, const WidePairSink& row,
               bool is_summed) {
  files::RunningChecksum checksum;
  const auto add = [&](u128 x, u128 count) {
    if (is_summed) checksum.add(files::bytes_of(std::array{x, count}));
    if (row) row(x, count);
  };
  count_every(scheduler, steps, add);
  return checksum.value();
}

}  // namespace

bool Solver::is_plain(const Controls& controls) const {
  const SolverOptions& options = engines_.options();
  const bool may_use_cpu =
      options.engine == EngineChoice::kAuto || options.engine == EngineChoice::kCpu;
  return may_use_cpu && options.kernel == KernelChoice::kAuto && !options.table &&
         options.cluster == nullptr && !options.memory_bytes && controls.method == Method::kAuto &&
         !controls.checkpoint && !controls.progress && !controls.double_checks;
}

Method Solver::allowed_method(Method asked) const {
  const SolverOptions& options = engines_.options();
  const bool must_sieve = options.table || options.engine == EngineChoice::kReference ||
                          options.kernel != KernelChoice::kAuto;
  if (must_sieve && asked == Method::kCombinatorial)
    throw RequestError("a table cannot count by the combinatorial method");
  return must_sieve ? Method::kSieve : asked;
}

Workload Solver::counting(const CountingJob& job, Method asked) const {
  if (!job.range.narrow()) require_own_kernel();
  const Method method = job.settled_method(allowed_method(asked));
  return {[=](u32 threads) { return job.cpu_seconds(method, threads); },
          [=](const Engine& gpu) { job.require_room(method, gpu); }};
}

Method Solver::settle_method(const Job& job, const CountingJob& counted, Method asked,
                             const std::string& sieve_phase) {
  const Method allowed = allowed_method(asked);
  report_.method = choose_method(job.scheduler, counted, allowed, sieve_phase);
  const auto& warn = engines_.options().warn;
  if (warn && report_.method == Method::kSieve &&
      counted.settled_method(allowed) == Method::kAuto &&
      counted.cpu_seconds(Method::kSieve, 1) >
          100 * counted.cpu_seconds(Method::kCombinatorial, 1) + 600)
    warn(
        "sieving, to suit the memory or the checkpoint; --method combinatorial would be much "
        "quicker");
  return report_.method;
}

void Solver::for_each_piece(const Job& job, const std::string& question, WideRange wide_range,
                            u32 overlap, const std::function<void(WideRange)>& count) const {
  if (!wide_range.narrow()) {
    job.scheduler.name_job(question, wide_range);
    return count(wide_range);
  }
  const Range range = *wide_range.narrow();
  std::vector<u64> stops;
  if (checkpoints::Checkpoint* const checkpoint = job.scheduler.checkpoint())
    stops = checkpoint->begin_additive_job(question, range);
  if (engines_.options().cluster != nullptr) {
    stops = job.scheduler.agree<std::vector<u64>>(fmt::format("the stops before {}", range.stop),
                                                  [&] { return stops; });
  }
  stops.push_back(range.stop);

  u64 start = range.start;
  for (const u64 stop : stops) {
    const Range piece{start - std::min<u64>(start - range.start, overlap), stop};
    job.scheduler.within_share(stop == range.stop ? 1 : 0, [&] { count(piece); });
    start = stop + 1;
  }
}

u128 Solver::count(WideRange range, const Controls& controls) {
  if (std::optional<u64> small; is_plain(controls)) {
    with_engine({}, [&](const Engine& /*engine*/) { small = count_if_small(range); });
    if (small) {
      note_primality(range.stop);
      return *small;
    }
  }
  return solve(counting({range}, controls.method), controls, [&](const Job& job) {
    u128 total = 0;
    const auto add = [&](WideRange piece) {
      const CountingJob counted{.range = piece, .continues = piece.start != range.start};
      if (settle_method(job, counted, controls.method) == Method::kCombinatorial) {
        total += count_by_formula(job.scheduler, piece, route_for(controls));
        return;
      }
      note_primality(piece.stop);
      const u128 count = ask_first(job, controls, [&](const Scheduler& scheduler) {
        return count_wide_matches(scheduler, {}, piece);
      });
      if (controls.double_checks) verify::recount(job.scheduler, piece, count);
      total += count;
    };
    for_each_piece(job, "count", range, 0, add);
    return total;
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

    note_primality(steps.range.stop);
    const u64 checksum = ask_first(job, controls, [&](const Scheduler& scheduler) {
      return sieve_rows(scheduler, steps, guarded, controls.double_checks);
    });
    if (!controls.double_checks || is_follower()) return;  // which has seen no rows
    verify::ask_second_engine(job.scheduler, steps.range, checksum, [&](const Scheduler& second) {
      return sieve_rows(second, steps, {}, true);
    });
  });
}

u128 Solver::nth(const NthQuery& query, const Controls& controls) {
  if (std::optional<u128> prime; is_plain(controls)) {
    with_engine({}, [&](const Engine& engine) {
      prime = nth_if_small(query);
      if (!prime) prime = nth_if_near(engine, query);
    });
    if (prime) {
      note_primality(*prime);
      return *prime;
    }
  }
  const CountingJob counted{likely_range(query)};
  return solve(counting(counted, controls.method), controls, [&](const Job& job) {
    name_job(job.scheduler, query);
    const Method method = settle_method(job, counted, controls.method);
    const u128 prime = ask_first(job, controls, [&](const Scheduler& scheduler) {
      return nth_prime(scheduler, query, method);
    });
    if (controls.double_checks) verify::recount(job.scheduler, query, prime, method);
    note_primality(prime);
    return prime;
  });
}

}  // namespace warpsieve
