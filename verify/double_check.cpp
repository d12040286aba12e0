#include "verify/double_check.hpp"

#include <fmt/format.h>

#include "formulas/gourdon/gourdon.hpp"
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

// Runs `ask` on an engine that shares no sieving code with the scheduler's.
void ask_second_engine(const Scheduler& scheduler, const Selection& selection, WideRange range,
                       u128 first_answer, const std::function<u128(const Scheduler&)>& ask) {
  const u128 greatest = greatest_member(selection, range);
  const double width = static_cast<double>(selection.patterns.front().front().a) * range.width();
  const WideRange numbers(
      width < static_cast<double>(greatest) ? greatest - static_cast<u128>(width) : 0, greatest);

  const Engine& first = scheduler.engine();
  // The CPU's engine may have written a table, so the reference checks both.
  const bool takes_reference = first.cpu || !first.coverage.table.empty();
  const Engine second = takes_reference ? make_oracle(numbers, first.threads, first.memory_cap)
                                        : cpu::make_engine(first.threads, first.memory_cap);
  scheduler.finish_on(second, [&](const Scheduler& alone) {
    require_same("the answer, or its checksum,", first_answer, ask(alone));
  });
}

}  // namespace

u128 pi_by_other_route(const Scheduler& scheduler, u128 x) {
  if (x < 2) return 0;
  const WideRange between(x - std::min<u128>(x / 2, kMostDistance) + 1, x);
  u128 count = 0;
  scheduler.within_share(
      0.99, [&] { count = prime_pi_with(scheduler, between.start - 1, kOtherShareOfY); });
  return count + (between.narrow() ? count_matches(scheduler, {}, between)
                                   : count_by_gmp(between, scheduler.engine().threads));
}

void recount(const Scheduler& scheduler, const Selection& selection, WideRange range, Method method,
             u128 count) {
  if (method == Method::kCombinatorial)
    return require_same(name_of(range), count,
                        count_by_formula(scheduler, range, pi_by_other_route));
  // The formula leaves the least x to the sieve.
  const bool by_formula = selection.is_primes() && range.stop > kMostDistance &&
                          scheduler.agree<bool>("whether to check by formula", [&] {
                            return prefers_formula(scheduler.engine(), range);
                          });
  if (by_formula) return require_same(name_of(range), count, count_by_formula(scheduler, range));
  ask_second_engine(scheduler, selection, range, count, [&](const Scheduler& second) {
    return count_matches(second, selection, range);
  });
}

void retally(const Scheduler& scheduler, const Tally& tally, Method method, u64 digest) {
  const bool has_seen_rows = !tally.step || !scheduler.is_follower();
  if (method == Method::kCombinatorial) {
    const u64 second =
        count_rows_by_formula(scheduler, tally, tally.range.start, pi_by_other_route, {});
    if (has_seen_rows) require_same("the checksum of the rows", digest, second);
  } else if (has_seen_rows) {
    ask_second_engine(
        scheduler, tally.selection, tally.range, digest, [&](const Scheduler& second) {
          u64 sum = 0;
          run_tally(second, tally, Method::kSieve, [&](const Row& row) { sum += row.digest(); });
          return sum;
        });
  }
}

void recount(const Scheduler& scheduler, const Selection& selection, const NthQuery& query,
             Method method, std::span<const u128> members) {
  for (const u128 member : members) {
    if (!is_prime_by_gmp(member))
      throw WrongResult(fmt::format("the double check failed: {} is not prime", member));
  }
  const u128 n = selection.start_of(members.front());
  const u128 first = query.has_origin || query.origin != 0 ? query.origin + 1 : 0;
  recount(scheduler, selection,
          query.before ? WideRange(n, query.origin - 1) : WideRange(first, n + selection.reach),
          method, query.n);
}

}  // namespace warpsieve::verify
