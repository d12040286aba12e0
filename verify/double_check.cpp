#include "verify/double_check.hpp"

#include <fmt/format.h>

#include "formulas/gourdon/gourdon.hpp"
#include "matches/matches.hpp"
#include "questions/tally/by_formula.hpp"
#include "questions/tally/by_sieve.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/wrong_result.hpp"
#include "verify/oracles.hpp"
#include "verify/plain_totals.hpp"

namespace warpsieve::verify {
namespace {

// With another y, every term of the formula has another value.
constexpr double kOtherShareOfY = 0.85;
constexpr u64 kMostDistance = 100'003;

// About how many times slower the second engine is than the first.
constexpr double kSecondRouteBesideGpu = 2;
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

bool prefers_formula(const Engine& engine, const Tally& tally) {
  if ((!engine.cpu && !engine.gpu) || tally.range.stop > gourdon::most_x(weight_of(tally).value()))
    return false;
  const CountingJob job{tally};
  const double slowdown = engine.gpu ? kSecondRouteBesideGpu : kReferenceBesideCpu;
  if (job.seconds(Method::kCombinatorial, engine) > slowdown * job.seconds(Method::kSieve, engine))
    return false;
  try {
    job.require_room(Method::kCombinatorial, engine);
    return true;
  } catch (const MachineError&) {
    return false;
  }
}

// Whether the formula checks what the sieve has found. It leaves the least x to a sieve of its own.
bool checks_by_formula(const Scheduler& scheduler, const Tally& tally) {
  return weight_of(tally) && !tally.has_rows() && tally.range.stop > kMostDistance &&
         scheduler.agree<bool>("whether to check by formula",
                               [&] { return prefers_formula(scheduler.engine(), tally); });
}

// Gives the sink a tally's rows, from a GPU's second route or from an engine that shares no sieving
// code with the scheduler's.
void ask_second_engine(const Scheduler& scheduler, const Tally& tally, const RowSink& row,
                       bool alone = false) {
  const auto& [selection, range, summand, step, modulus, points] = tally;
  const u128 greatest = greatest_member(selection, range);
  const double width = static_cast<double>(selection.patterns.front().front().a) * range.width();
  const WideRange numbers(
      width < static_cast<double>(greatest) ? greatest - static_cast<u128>(width) : 0, greatest);

  const auto second_for = [&](const Engine& first) {
    if (first.gpu) return first.second_route(first.threads, Engine::Route::kQuick);
    // The CPU's engine may have written a table, so the reference checks both.
    return first.cpu || !first.coverage.table.empty()
               ? make_oracle(numbers, first.threads, first.memory_cap)
               : cpu::make_engine(first.threads, first.memory_cap);
  };
  const auto run = [&](const Scheduler& second) {
    // A count may go on to a later stop, and its phases name their own ranges.
    second.name_job("the double check of " + tally.name(),
                    tally.is_bare_count() ? WideRange(0, 0) : tally.range);
    run_tally(second, tally, Method::kSieve, row);
  };
  scheduler.take_second_route(second_for, run, alone);
}

// Past 2^64, starting a sieve would take longer than testing the few numbers.
Sums add_rest(const Scheduler& scheduler, const Tally& tally) {
  if (tally.range.narrow()) return sieve_sums(scheduler, tally);
  return plain_totals(tally, make_gmp_engine(scheduler.engine().threads));
}

const Route kOtherRoute{kOtherShareOfY, kMostDistance, add_rest};

// The digests of the rows of a group that was sieved. It starts from the row before it.
u64 resieve_group(const Scheduler& scheduler, const Tally& tally, const RowGroup& group,
                  RowFormula& formula) {
  Sums before(tally.residues());
  if (group.rows.start != 0)
    scheduler.within_share(0, [&] { before = formula.totals_of(scheduler, group.rows.start - 1); });
  if (scheduler.is_follower()) return 0;
  const auto first = tally.points.begin() + static_cast<i64>(group.rows.start);
  const Tally own{
      tally.selection, group.range_in(tally),
      tally.summand,   {},
      tally.modulus,   {first, first + static_cast<i64>(group.rows.stop - group.rows.start + 1)}};
  u64 digest = 0;
  ask_second_engine(
      scheduler, own,
      [&](const Row& row) {
        digest += Row{
            row.x, row.residues, [&](u32 residue) {
              return before[residue] + row.total(residue);
            }}.digest();
      },
      true);
  return digest;
}

u64 second_digest(const Scheduler& scheduler, const Tally& tally, Method method) {
  u64 digest = 0;
  const auto add_formula = [&](const Route& route) {
    digest = row_of(tally.range.stop, Formula(tally, route).over(scheduler, tally.range)).digest();
  };
  if (method != Method::kSieve && tally.has_rows()) {
    const std::vector<RowGroup> groups = plan_groups(scheduler, tally, method);
    RowFormula formula(tally, groups, kOtherRoute);
    for_each_group(scheduler, tally, groups, 0, [&](const RowGroup& group) {
      digest += group.is_by_formula ? formula.give_rows(scheduler, group.rows, {})
                                    : resieve_group(scheduler, tally, group, formula);
    });
  } else if (method != Method::kSieve) {
    add_formula(kOtherRoute);
  } else if (checks_by_formula(scheduler, tally)) {
    add_formula({});
  } else {
    ask_second_engine(scheduler, tally, [&](const Row& row) { digest += row.digest(); });
  }
  return digest;
}

}  // namespace

void recount(const Scheduler& scheduler, const Selection& selection, WideRange range, Method method,
             u128 count) {
  const Tally tally{selection, range};
  u128 second = 0;
  if (method == Method::kCombinatorial) {
    second = Formula(tally, kOtherRoute).over(scheduler, range).front().low;
  } else if (checks_by_formula(scheduler, tally)) {
    second = count_by(scheduler, selection, range, Method::kCombinatorial);
  } else {
    ask_second_engine(scheduler, tally, [&](const Row& row) { second = row.total(0).low; });
  }
  require_same(name_of(range), count, second);
}

void retally(const Scheduler& scheduler, const Tally& tally, Method method, u64 digest) {
  const u64 second = second_digest(scheduler, tally, method);
  if (!tally.has_rows() || !scheduler.is_follower())
    require_same("the checksum of the answer", digest, second);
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
