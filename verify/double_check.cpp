#include "verify/double_check.hpp"

#include <fmt/format.h>

#include "formulas/gourdon/parameters.hpp"
#include "matches/matches.hpp"
#include "questions/tally/method.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/wrong_result.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::verify {
namespace {

// With another y, every term of the formula has another value.
constexpr double kOtherShareOfY = 0.85;
constexpr u64 kMostDistance = 100'003;

// About how many times slower the second engine is than the first.
constexpr double kCpuBesideGpu = 30;
constexpr double kReferenceBesideCpu = 10;

void require_same(const std::string& subject, u128 first, u128 second) {
  if (first == second) return;
  throw WrongResult(
      fmt::format("the double check failed: {} came out as {}, and by another route as {}", subject,
                  first, second));
}

u128 pi_by_other_route(const Scheduler& scheduler, u128 x) {
  if (x < 2) return 0;
  const WideRange between(x - std::min<u128>(x / 2, kMostDistance) + 1, x);
  u128 count = 0;
  scheduler.within_share(0.99,
                         [&] { count = prime_pi(scheduler, between.start - 1, kOtherShareOfY); });
  return count + (between.narrow() ? count_by_sieving(scheduler, *between.narrow())
                                   : count_by_gmp(between, scheduler.engine().threads));
}

std::string name_of(WideRange range) {
  return fmt::format("the count from {} to {}", range.start, range.stop);
}

bool prefers_formula(const Engine& engine, WideRange range) {
  if ((!engine.cpu && !engine.gpu) || range.stop > gourdon::kMostX) return false;
  const CountingJob job{range};
  const double slowdown = engine.gpu ? kCpuBesideGpu : kReferenceBesideCpu;
  if (job.cpu_seconds(Method::kCombinatorial, 1) > slowdown * job.cpu_seconds(Method::kSieve, 1))
    return false;
  try {
    job.require_room(Method::kCombinatorial, engine);
    return true;
  } catch (const MachineError&) {
    return false;
  }
}

}  // namespace

PiRoute double_checked_pi() {
  return {" --double-check", [](const Scheduler& scheduler, u128 x) {
            u128 count = 0;
            scheduler.within_share(0.5, [&] { count = prime_pi(scheduler, x); });
            require_same(fmt::format("pi({})", x), count, pi_by_other_route(scheduler, x));
            return count;
          }};
}

void recount(const Scheduler& scheduler, WideRange range, u128 count) {
  // The formula leaves the least x to the sieve.
  const bool by_formula =
      range.stop > kMostDistance && scheduler.agree<bool>("whether to check by formula", [&] {
        return prefers_formula(scheduler.engine(), range);
      });
  if (by_formula) return require_same(name_of(range), count, count_by_formula(scheduler, range));
  ask_second_engine(scheduler, range, count,
                    [&](const Scheduler& second) { return count_wide_matches(second, {}, range); });
}

void recount(const Scheduler& scheduler, const NthQuery& query, u128 prime, Method method) {
  if (!is_prime_by_gmp(prime))
    throw WrongResult(fmt::format("the double check failed: {} is not prime", prime));
  const WideRange range =
      query.before ? WideRange{prime, query.origin - 1} : WideRange{query.origin + 1, prime};
  if (method == Method::kSieve) return recount(scheduler, range, query.n);
  require_same(name_of(range), query.n,
               count_by_formula(scheduler, range, {"", pi_by_other_route}));
}

void ask_second_engine(const Scheduler& scheduler, WideRange range, u128 first_answer,
                       const std::function<u128(const Scheduler&)>& ask) {
  const Engine& first = scheduler.engine();
  // The CPU's engine may have written a table, so the reference checks both.
  const bool takes_reference = first.cpu || !first.coverage.table.empty();
  const Engine second = takes_reference ? make_oracle(range, first.threads, first.memory_cap)
                                        : cpu::make_engine(first.threads, first.memory_cap);
  scheduler.finish_on(second, [&](const Scheduler& alone) {
    require_same("the answer, or its checksum,", first_answer, ask(alone));
  });
}

}  // namespace warpsieve::verify
