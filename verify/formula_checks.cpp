#include "verify/checks.hpp"

#include "formulas/gourdon/gourdon.hpp"
#include "questions/tally/method.hpp"
#include "schedule/phase.hpp"
#include "verify/known_values.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::verify {
namespace {

// GMP takes about a second for each million numbers.
constexpr u64 kMostTestedWidth = 1'000'000'000'000;
constexpr u64 kTestedAtOnce = 100'000;

// Each window adds several phases to a checkpoint.
constexpr u64 kMostWindows = 10'000;

Comparison start_comparison(const Scheduler& scheduler, std::string against) {
  return {.engine = scheduler.engine().name + " (gourdon)", .against = std::move(against)};
}

Engine oracle_for(const Engine& engine, WideRange range) {
  return range.narrow() ? make_oracle(range, engine.threads, engine.memory_cap)
                        : make_gmp_engine(engine.threads);
}

// The indices are offsets from the range's start.
u64 count_by_oracle(const Scheduler& scheduler, WideRange range) {
  const auto start = [range](const Engine& engine, Range /*indices*/) -> Worker<u64> {
    const auto numbers = [range](Range offsets) {
      return WideRange(range.start + offsets.start, range.start + offsets.stop);
    };
    if (!range.narrow()) {
      return {[numbers, &engine](const WorkUnit& unit) {
                return count_by_gmp(numbers(unit.indices), engine.threads);
              },
              kTestedAtOnce};
    }
    const Engine oracle = oracle_for(engine, range);
    const std::shared_ptr<PreparedSieve> sieve =
        oracle.source->prepare(*range.narrow(), Need::kCount);
    return {[=, kept = oracle](const WorkUnit& unit) {
              const auto progress = [&](Range done) {
                if (unit.progress)
                  unit.progress({unit.indices.start, done.stop - u64(range.start)});
              };
              return count_primes(*sieve, {*numbers(unit.indices).narrow(), progress});
            },
            Sample::kWindowWidth};
  };
  const std::string id = fmt::format("reference count {} {}", range.start, range.stop);
  return scheduler.run(Phase<u64>{{id, {0, static_cast<u64>(range.stop - range.start)}}, start});
}

void compare_count(const Scheduler& scheduler, WideRange range, Comparison& comparison) {
  u128 found = 0;
  scheduler.within_share(0.5, [&] { found = count_by_formula(scheduler, range); });
  comparison.record(fmt::format("count {} {}", range.start, range.stop), fmt::to_string(found),
                    fmt::to_string(count_by_oracle(scheduler, range)));
  comparison.formula_primes += found;
}

}  // namespace

Comparison check_formula(const Scheduler& scheduler, WideRange range) {
  if (!range.narrow() && range.width() > kMostTestedWidth + 1) {
    throw RequestError(
        "past 2^64, GMP tests each number, so the range can be at most 1e12 wide\n"
        "Use 'count --double-check' for a wider one.");
  }
  scheduler.name_job("verify --method combinatorial", range);
  Comparison total = start_comparison(scheduler, describe(oracle_for(scheduler.engine(), range)));
  compare_count(scheduler, range, total);
  return total;
}

Comparison check_formula(const Scheduler& scheduler, const Sample& sample) {
  if (sample.windows > kMostWindows) {
    throw RequestError(
        fmt::format("with --method combinatorial, --sample must be at most {}", kMostWindows));
  }
  scheduler.name_job(fmt::format("verify --method combinatorial --sample {} --seed {}",
                                 sample.windows, sample.seed),
                     sample.range);
  Comparison total =
      start_comparison(scheduler, describe(oracle_for(scheduler.engine(), sample.range)));
  for (u64 index = 0; index < sample.windows; ++index) {
    scheduler.within_share(1.0 / static_cast<double>(sample.windows - index),
                           [&] { compare_count(scheduler, sample.window(index), total); });
  }
  return total;
}

Comparison check_formula_on_known(const Scheduler& scheduler, u128 stop) {
  scheduler.name_job("verify --method combinatorial --known", {0, stop});
  const std::vector<KnownValue> values = known_values(stop, Method::kCombinatorial);
  double work_left = 0;
  for (const KnownValue& known : values) work_left += gourdon::cpu_seconds(known.x, 1);

  Comparison total = start_comparison(scheduler, describe_known_values());
  for (const KnownValue& known : values) {
    const double work = gourdon::cpu_seconds(known.x, 1);
    scheduler.within_share(work / std::max(work_left, work),
                           [&] { total.formula_primes = prime_pi(scheduler, known.x); });
    work_left -= work;
    total.record(fmt::format("pi({})", known.x), fmt::to_string(total.formula_primes),
                 fmt::to_string(known.primes));
  }
  return total;
}

}  // namespace warpsieve::verify
