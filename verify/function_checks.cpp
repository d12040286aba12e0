#include "verify/function_checks.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "formulas/mertens/mertens.hpp"
#include "platform/threads.hpp"
#include "questions/functions/tabulate.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "verify/known_values.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::verify {
namespace {

using functions::Histogram;
using functions::Summatory;
using functions::ValueJob;
using functions::Values;

// The reference factors each number, so a window is narrower than one of primes.
constexpr u64 kFactoredWindow = 1'000'000;
constexpr u64 kComparedAtOnce = 1 << 22;
constexpr u64 kMostFormulaWindows = 10'000;

// About how many times slower a second engine sieves than the first.
constexpr double kSecondRouteSlowdown = 2;
constexpr double kReferenceSlowdown = 50;

Engine plain_engine(const Engine& beside) { return make_gmp_engine(beside.threads); }

// A GPU has a second route. The reference checks the CPU, and the CPU checks the reference.
Engine second_for(const Engine& first) {
  return first.gpu   ? first.second_route(first.threads, Engine::Route::kQuick)
         : first.cpu ? plain_engine(first)
                     : cpu::make_engine(first.threads);
}

void on_second_engine(const Scheduler& scheduler, const std::string& question, WideRange range,
                      const std::function<void(const Scheduler&)>& work) {
  scheduler.take_second_route(second_for, [&](const Scheduler& second) {
    second.name_job("the double check of " + question, range);
    work(second);
  });
}

void require_agreement(bool agree, Function function) {
  if (!agree)
    throw WrongResult(fmt::format("the double check failed: another route gave other values of {}",
                                  functions::name_of(function)));
}

Comparison name_comparison(const Engine& engine, const char* way, std::string against) {
  return {.engine = fmt::format("{} ({})", engine.name, way), .against = std::move(against)};
}

// The sieve is asked for its values, for their sum and for their counts, which take other code.
void compare_chunk(Values& values, const Engine& oracle, const ValueJob& job, Range chunk,
                   Comparison& part) {
  const u64 size = chunk.stop - chunk.start + 1;
  std::vector<i128> expected(size);
  constexpr u64 kShare = 1 << 15;
  parallel_for(divide_up(size, kShare), oracle.threads, [&](u64 task) {
    const Range own = Range{chunk.start + task * kShare, chunk.stop}.first(kShare);
    oracle.evaluate(job.function, own, {&expected[task * kShare], own.stop - own.start + 1});
  });

  const std::string_view name = functions::name_of(job.function);
  functions::with_value_type(
      functions::value_bytes(job.function, job.range.stop), [&]<class Value>() {
        std::vector<Value> found(size);
        values.fill(chunk, found.data());
        for (u64 i = 0; i < size; ++i) {
          if (static_cast<i128>(found[i]) == expected[i]) continue;
          part.fail([&] {
            return Mismatch{
                fmt::format("{}({})", name, chunk.start + i),
                fmt::format("it is {}, and the engine gave {}", expected[i], +found[i])};
          });
        }
      });
  part.checks += size;
  part.bits += size;

  const std::string subject = fmt::format("{} {} {}", name, chunk.start, chunk.stop);
  part.record("summatory " + subject,
              fmt::to_string(values.add_up(chunk, {&chunk.stop, 1}).front()),
              fmt::to_string(std::accumulate(expected.begin(), expected.end(), i128{0})));
  if (!functions::has_few_values(job.function)) return;
  Histogram found;
  Histogram counted;
  values.count(chunk, found);
  for (const i128 value : expected) ++counted.counts[static_cast<i64>(value)];
  part.record("histogram of " + subject, fmt::to_string(found.counts),
              fmt::to_string(counted.counts));
}

Comparison compare_values(const Scheduler& scheduler, Function function, Range range) {
  const ValueJob job{function, range};
  const auto compare = [&](const Engine& engine, Values& values, const WorkUnit& unit) {
    Comparison part = name_comparison(engine, values.plan().c_str(), "trial division");
    for_each_chunk(values, unit, kComparedAtOnce, [&](Range chunk) {
      compare_chunk(values, plain_engine(engine), job, chunk, part);
    });
    return part;
  };
  auto phase = functions::value_phase<Comparison>(
      fmt::format("verify --function {}", functions::name_of(function)), job, compare);
  phase.spec.cost.cpu_seconds = {};  // it is a check itself
  return scheduler.run(phase);
}

WideSum sum_by(const Scheduler& scheduler, Function function, WideRange range, Method method,
               const std::optional<functions::Detour>& detour = {}) {
  WideSum sum;
  run_summatory(
      scheduler, Summatory{function, {.range = range}},
      {{{0, 0}, method == Method::kCombinatorial}}, [&](const Row& row) { sum = row.total(0); },
      detour);
  return sum;
}

Comparison compare_formula(const Scheduler& scheduler, Function function, Range range) {
  Comparison found = name_comparison(scheduler.engine(), "formula", "trial division");
  WideSum sum;
  scheduler.within_share(0.5,
                         [&] { sum = sum_by(scheduler, function, range, Method::kCombinatorial); });
  const auto plainly = [](const Scheduler& own, const auto& work) {
    own.finish_on(plain_engine(own.engine()), work);
  };
  const WideSum expected =
      sum_by(scheduler, function, range, Method::kSieve, functions::Detour{.sieve_with = plainly});
  found.record(
      fmt::format("summatory {} {} {}", functions::name_of(function), range.start, range.stop),
      sum.signed_decimal(), expected.signed_decimal());
  return found;
}

}  // namespace

Comparison check_function(const Scheduler& scheduler, Function function, Method method, Range range,
                          const std::optional<Sample>& sample) {
  const u64 windows = sample ? sample->windows : 1;
  if (windows > kMostFormulaWindows)
    throw RequestError(
        fmt::format("with --function, --sample must be at most {}", kMostFormulaWindows));
  scheduler.name_job(
      fmt::format("verify --function {}{}{}", functions::name_of(function),
                  method == Method::kCombinatorial ? " --method combinatorial" : "",
                  sample ? fmt::format(" --sample {} --seed {}", windows, sample->seed) : ""),
      range);
  Comparison total;
  for (u64 index = 0; index < windows; ++index) {
    Range own = sample ? sample->window(index).narrow().value() : range;
    if (sample) own.start = own.stop - std::min(own.stop - own.start, kFactoredWindow - 1);
    if (own.stop == 0) continue;
    scheduler.within_share(1.0 / static_cast<double>(windows - index), [&] {
      total.add(method == Method::kCombinatorial ? compare_formula(scheduler, function, own)
                                                 : compare_values(scheduler, function, own));
    });
  }
  return total;
}

Comparison check_known_sums(const Scheduler& scheduler, Function function, Method method,
                            u128 stop) {
  const std::vector<KnownSum> known = known_sums(function, stop);
  Summatory job{function, {.range = {0, known.back().x}}};
  for (const KnownSum& sum : known) job.rows.points.push_back(sum.x);
  scheduler.name_job(
      fmt::format("verify --known, by method {}, {}", static_cast<int>(method), job.name()),
      job.rows.range);

  Comparison total = name_comparison(scheduler.engine(),
                                     method == Method::kSieve ? "sieve of prime powers" : "formula",
                                     describe_known_sums(function));
  run_summatory(scheduler, job, job.agreed_groups(method, scheduler), [&](const Row& row) {
    total.record(fmt::format("summatory {} {}", functions::name_of(function), row.x),
                 row.total(0).signed_decimal(), known.at(total.checks).digits);
  });
  return total;
}

void recheck_values(const Scheduler& scheduler, const ValueJob& job, u64 digest) {
  const std::string question = fmt::format("tabulate {}", functions::name_of(job.function));
  on_second_engine(scheduler, question, job.range, [&](const Scheduler& second) {
    const bool agree = digest_values(second, job) == digest;
    if (!second.is_follower()) require_agreement(agree, job.function);
  });
}

void recheck_histogram(const Scheduler& scheduler, const ValueJob& job,
                       const Histogram& histogram) {
  const std::string question = fmt::format("tabulate {}", functions::name_of(job.function));
  on_second_engine(scheduler, question, job.range, [&](const Scheduler& second) {
    require_agreement(count_values(second, job) == histogram, job.function);
  });
}

void recheck_sums(const Scheduler& scheduler, const Summatory& job, std::vector<RowGroup> groups,
                  u64 digest) {
  // A lone sieved sum is checked by the formula, if that ends sooner than a second engine would.
  if (!job.rows.has_rows() && !groups.front().is_by_formula && mertens::has_formula(job.function) &&
      !scheduler.engine().evaluate) {
    groups.front().is_by_formula = scheduler.agree<bool>("whether to check by formula", [&] {
      const Engine& engine = scheduler.engine();
      return !engine.memory_cap && job.seconds(Method::kCombinatorial, engine) <
                                       (engine.gpu ? kSecondRouteSlowdown : kReferenceSlowdown) *
                                           job.seconds(Method::kSieve, engine);
    });
  }
  u64 second = 0;
  const RowSink add = [&](const Row& row) { second += row.digest(); };
  if (std::ranges::none_of(groups, &RowGroup::is_by_formula)) {
    on_second_engine(scheduler, job.name(), job.rows.range,
                     [&](const Scheduler& own) { run_summatory(own, job, groups, add); });
  } else {
    const auto sieve_alone = [](const Scheduler& own, const auto& work) {
      own.take_second_route(second_for, work, true);
    };
    run_summatory(scheduler, job, groups, add, functions::Detour{1.25, 20, 100'003, sieve_alone});
  }
  if (!scheduler.is_follower()) require_agreement(second == digest, job.function);
}

}  // namespace warpsieve::verify
