// The solver's questions that take a method.
#include <numeric>

#include "api/small_questions.hpp"
#include "api/solver.hpp"
#include "formulas/gourdon/math/formula.hpp"
#include "matches/bit_matches.hpp"
#include "math/primality/is_prime.hpp"
#include "verify/double_check.hpp"

namespace warpsieve {
namespace {

// Whether one pass over the bits of all primes ends sooner than a count of each kind.
bool prefers_one_pass(const Engine& cpu, Range range, std::span<const u32> kinds) {
  constexpr double kSecondsToMask = 1e-11;  // for each number and kind
  double apart = 0;
  for (const u32 k : kinds) {
    apart += k == 1 ? counting_job(range).cpu_seconds(Method::kAuto, cpu.threads)
                    : plan_matches(cpu, Window::of(Selection::of_tuplets(k), range), {}).seconds();
  }
  const double masking = kSecondsToMask * range.width() * kinds.size() / cpu.threads;
  return sieving(range, Need::kBits).cpu_seconds(cpu.threads) + masking < apart;
}

}  // namespace

bool Solver::is_plain(const Request& request) const {
  const SolverOptions& options = engines_.options();
  const bool may_use_cpu =
      options.engine == EngineChoice::kAuto || options.engine == EngineChoice::kCpu;
  return may_use_cpu && options.kernel == KernelChoice::kAuto && !options.table &&
         options.cluster == nullptr && !options.memory_bytes && !request.is_empty() &&
         !request.tuplet && !request.pattern && !request.by_first && !request.mod &&
         !request.residue && !request.consecutive && !request.where && !request.has_bins() &&
         request.method == Method::kAuto && !request.checkpoint && !request.progress &&
         !request.double_check && !request.base && !request.first;
}

Method Solver::allowed_method(Method asked) const {
  const SolverOptions& options = engines_.options();
  const char* const cause = options.table                                ? "--table"
                            : options.engine == EngineChoice::kReference ? "--engine reference"
                            : options.kernel != KernelChoice::kAuto      ? "--kernel"
                                                                         : nullptr;
  if (cause == nullptr) return asked;
  if (asked != Method::kCombinatorial) return Method::kSieve;
  if (options.is_guest) throw RequestError("a table cannot count by the combinatorial method");
  refuse_both(cause, "--method combinatorial");
}

bool Solver::may_take_formula(const Tally& tally, Method asked) const {
  const std::optional<gourdon::Weight> weight = weight_of(tally);
  if (!weight && asked == Method::kCombinatorial)
    throw RequestError(fmt::format("the combinatorial method sums p and p^2, but not {}",
                                   name_of(tally.summand.value())));
  return weight && CountingJob{tally}.settled_method(allowed_method(asked)) != Method::kSieve;
}

Workload Solver::counting(const CountingJob& job, Method asked) const {
  const Method allowed = allowed_method(asked);
  if (job.tally.range.start > job.tally.range.stop) return {};
  if (!job.tally.range.narrow()) require_own_kernel();
  const Method method = job.settled_method(allowed);
  return {[=](u32 threads) { return job.cpu_seconds(method, threads); },
          [=](const Engine& gpu) { job.require_room(method, gpu); }};
}

Method Solver::settle_method(const Scheduler& scheduler, const CountingJob& counted, Method asked) {
  const Method allowed = allowed_method(asked);
  const Method method = counted.agreed_method(scheduler, allowed);
  report_.method = method == Method::kSieve ? method : Method::kCombinatorial;
  if (method == Method::kAuto && counted.tally.range.stop >= kFirstUnproved) {
    for (const RowGroup& group : plan_groups(scheduler, counted.tally, method))
      note_primality(group.is_by_formula ? 0 : group.range_in(counted.tally).stop);
  }
  if (method != Method::kSieve) return method;

  note_primality(counted.tally.range.stop);
  const auto& warn = engines_.options().warn;
  if (warn && counted.settled_method(allowed) == Method::kAuto &&
      counted.cpu_seconds(Method::kSieve, 1) > 100 * counted.cpu_seconds(Method::kAuto, 1) + 600)
    warn(
        "sieving, to suit the memory or the checkpoint; --method combinatorial would be much "
        "quicker");
  return Method::kSieve;
}

void Solver::tally(const Request& request, std::optional<Summand> summand, const RowSink& row) {
  if (std::optional<u64> small; !summand && is_plain(request)) {
    with_engine({}, [&](const Engine& /*engine*/) { small = count_if_small(request.range); });
    if (small) {
      note_primality(request.range.stop);
      return row({request.range.stop, 1, [&](u32 /*residue*/) { return WideSum{*small}; }});
    }
  }

  if (request.base && !summand) {
    const u64 count = count_big(request);
    return row({request.range.stop, 1, [&](u32 /*residue*/) { return WideSum{count}; }});
  }
  if (summand && (summand < Summand::kValue || summand > Summand::kCube))
    throw RequestError(
        "the summand must be the value, the square, the cube, the reciprocal or the logarithm");
  request.checked(
      {.question = summand ? "sum" : "count", .bins = true, .formula = true, .double_check = true});
  const Tally tally = request.tally(summand);
  give_as_listed(request, tally, row,
                 [&](const RowSink& sink) { run_tally(request, tally, sink); });
}

void Solver::give_as_listed(const Request& request, const Tally& tally, const RowSink& row,
                            const std::function<void(const RowSink&)>& run) {
  if (!request.at || *request.at == tally.points) return run(row);

  // The rows wait for the last of them. A point below the start has none, and its totals are 0.
  const u64 residues = tally.residues();
  require_free_bytes(static_cast<double>(tally.points.size() * residues * sizeof(WideSum)));
  Sums totals;
  totals.reserve(tally.points.size() * residues);
  run([&](const Row& own) {
    for (u32 residue = 0; residue < residues; ++residue) totals.push_back(own.total(residue));
  });
  for (const u128 x : is_follower() ? std::span<const u128>() : *request.at) {
    const auto first = static_cast<u64>(tally.row_from(x) * residues);
    const bool is_within = !request.is_empty() && x >= tally.range.start;
    row({x, tally.residues(),
         [&](u32 residue) { return is_within ? totals[first + residue] : WideSum{}; }});
  }
}

void Solver::run_tally(const Request& request, const Tally& tally, const RowSink& row) {
  const auto give = [&](const RowSink& sink, u128 total) {
    sink({tally.range.stop, tally.residues(), [=](u32 /*residue*/) { return WideSum{total}; }});
  };
  if (request.is_empty()) return request.rows_option() != nullptr ? void() : give(row, 0);

  const bool has_choice = may_take_formula(tally, request.method);
  tally.require_room_for_totals();
  const Workload work =
      has_choice || weight_of(tally) == gourdon::Weight{}
          ? counting({tally}, request.method)
          : matching(tally.selection, tally.range,
                     {.sums = tally.summand.has_value(), .has_bins = tally.modulus.has_value()});
  solve(work, request, [&](const Scheduler& scheduler) {
    const auto method_for = [&](const CountingJob& job) {
      return weight_of(tally) ? settle_method(scheduler, job, request.method) : Method::kSieve;
    };
    migrate_checkpoint(scheduler, tally);

    if (tally.is_bare_count()) {
      u128 total = 0;
      for_each_addend(scheduler, tally, [&](WideRange piece) {
        const CountingJob job{{tally.selection, piece}, piece.start != tally.range.start};
        const Method method = method_for(job);
        const u128 count = ask_first(scheduler, request, [&] {
          return count_by(scheduler, tally.selection, piece, method);
        });
        if (request.double_check) verify::recount(scheduler, tally.selection, piece, method, count);
        total += count;
      });
      return give(guarded(row), total);
    }

    scheduler.name_job(tally.name(), tally.range);
    const Method method = method_for({tally});
    const RowSink sink = guarded(row);
    if (!request.double_check) return warpsieve::run_tally(scheduler, tally, method, sink);
    const u64 digest = ask_first(scheduler, request, [&] {
      u64 sum = 0;
      warpsieve::run_tally(scheduler, tally, method, [&](const Row& own) {
        sum += own.digest();
        sink(own);
      });
      return sum;
    });
    verify::retally(scheduler, tally, method, digest);
  });
}

u128 Solver::count(const Request& request) {
  if (request.has_bins()) request.checked({.question = "a single count"});
  u128 count = 0;
  tally(request, {}, [&](const Row& row) { count = row.total(0).low; });
  return count;
}

std::vector<u64> Solver::count_tuplet_kinds(const Request& request, std::span<const u32> kinds) {
  const Range range = request.range.narrow().value();
  if (kinds.size() > 1 && request.method != Method::kCombinatorial && range.width() > kWordWidth) {
    const Workload work = sieving(range, Need::kBits);
    bool takes_one_pass = false;
    with_engine(work, [&](const Engine& engine) {
      takes_one_pass = engine.cpu && prefers_one_pass(engine, range, kinds);
    });
    if (takes_one_pass) {
      return solve(work, request, [&](const Scheduler& scheduler) {
        return count_tuplets_at_once(scheduler, range, kinds);
      });
    }
  }

  // Each count gets an equal share of the progress.
  std::vector<u64> counts;
  Request own = request;
  if (request.progress) {
    own.progress = [&](Progress progress) {
      request.progress({(static_cast<double>(counts.size()) + progress.done) / kinds.size()});
    };
  }
  for (const u32 k : kinds) {
    own.tuplet = k;
    counts.push_back(static_cast<u64>(count(own)));
  }
  return counts;
}

std::vector<u128> Solver::nth(const Request& request, const NthQuery& query) {
  if (query.n == 0) throw RequestError("n is 0, and must be at least 1");
  if (std::optional<u128> prime; query.n <= kMaxU64 && is_plain(request)) {
    with_engine({}, [&](const Engine& engine) {
      prime = nth_if_small(query);
      if (!prime) prime = nth_if_near(engine, query);
    });
    if (prime) {
      note_primality(*prime);
      return {*prime};
    }
  }

  const Selection selection =
      request.checked({.question = "nth", .formula = true, .double_check = true});
  Request own = request;
  own.range = likely_range(selection, query);
  const CountingJob job = counting_job(own.range, selection);
  if (query.n > kMaxU64 && own.range.stop > gourdon::kMostX)
    throw RequestError(
        "for an n above 2^64-1, the answer must lie below 1e30, where the formula ends");
  // Any other class has one prime at most.
  const auto [modulus, residue] = selection.residue_class;
  const bool has_choice =
      std::gcd(modulus, residue) == 1 && may_take_formula(job.tally, request.method);
  if (query.n > kMaxU64 && !has_choice)
    throw RequestError("n is above 2^64-1, the limit for the sieve");
  const Workload work =
      has_choice || selection.is_primes() ? counting(job, request.method)
      : selection.is_filtered()
          ? searching(selection, starts_to_search(selection, query), query.before, query.n)
          : finding(selection, own.range, {});
  return solve(work, own, [&](const Scheduler& scheduler) {
    name_job(scheduler, selection, query);
    const Method method =
        has_choice ? settle_method(scheduler, job, request.method) : Method::kSieve;
    std::vector<u128> members = ask_first(
        scheduler, request, [&] { return find_nth(scheduler, selection, query, method); });
    if (request.double_check) verify::recount(scheduler, selection, query, method, members);
    note_primality(std::ranges::max(members));
    return members;
  });
}

}  // namespace warpsieve
