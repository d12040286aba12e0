// The choice between the sieve and the formula, for each row of a sum.
#include "formulas/mertens/mertens.hpp"
#include "questions/functions/summatory.hpp"
#include "questions/functions/values.hpp"

namespace warpsieve::functions {
namespace {

// The sieve stands in for a formula that lacks the memory, unless it would take longer than this.
constexpr double kLongestStandInSeconds = 60;

// The times of both methods on a GPU, or on so many CPU threads.
class SumCosts {
 public:
  SumCosts(const Summatory& job, bool is_gpu, u32 threads)
      : function_(job.function), rows_(job.rows), is_gpu_(is_gpu), threads_(threads) {
    if (rows_.rows() > kMaxU64) throw RequestError("that is over 2^64 rows; take a longer step");
  }

  std::vector<RowGroup> groups(Method settled) const {
    const Range all{0, static_cast<u64>(rows_.rows() - 1)};
    if (settled != Method::kAuto) return {{all, settled == Method::kCombinatorial}};
    const std::vector<RowGroup> mixed = rows_.step ? groups_of_steps(all) : groups_of_points(all);
    const std::vector<RowGroup> sieved{{all, false}};
    return seconds(sieved) <= seconds(mixed) ? sieved : mixed;
  }

  double seconds(const std::vector<RowGroup>& groups) const {
    double sum = std::ranges::any_of(groups, &RowGroup::is_by_formula) && rows_.range.start != 0
                     ? formula(rows_.range.start)
                     : 0;
    for (const RowGroup& group : groups) {
      const auto [first, last] = group.rows;
      // Simpson's rule gives the mean time of many rows.
      sum += !group.is_by_formula ? sieve(group.range_in(rows_))
                                  : group.rows.width() / 6 *
                                        (formula(rows_.x_of(first)) + formula(rows_.x_of(last)) +
                                         4 * formula(rows_.x_of(first + (last - first) / 2)));
    }
    return sum;
  }

 private:
  double sieve(WideRange range) const {
    if (!range.narrow()) return std::numeric_limits<double>::infinity();
    return is_gpu_ ? gpu_seconds(function_, *range.narrow())
                   : cpu_seconds(function_, *range.narrow(), threads_);
  }

  double formula(u128 x) const {
    return is_gpu_ ? mertens::gpu_seconds(function_, x)
                   : mertens::cpu_seconds(function_, x, threads_);
  }

  // Neighbouring rows share the start of their sieve, so that is left out.
  bool prefers_formula(WideRange gap) const {
    constexpr u64 kWide = 1'000'000'000;
    const u128 stop = std::max<u128>(gap.stop, kWide);
    return formula(gap.stop) < sieve({stop - kWide + 1, stop}) / kWide * gap.width();
  }

  std::vector<RowGroup> groups_of_points(Range all) const {
    std::vector<RowGroup> groups;
    for (u64 row = 0; row <= all.stop; ++row) {
      const WideRange gap = RowGroup{{row, row}}.range_in(rows_);
      const bool is_by_formula =
          !gap.narrow() || (gap.width() > kLeastFormulaGap && prefers_formula(gap));
      if (groups.empty() || groups.back().is_by_formula != is_by_formula)
        groups.push_back({{row, row}, is_by_formula});
      groups.back().rows.stop = row;
    }
    return groups;
  }

  // The formula's time grows with x, and that of a step does not.
  std::vector<RowGroup> groups_of_steps(Range all) const {
    if (!rows_.range.narrow()) return {{all, true}};
    u64 sieved = 0;
    for (u64 end = all.stop + 1; sieved < end;) {
      const u64 middle = sieved + (end - sieved) / 2;
      const u128 x = rows_.x_of(middle);
      prefers_formula({x - std::min(x, *rows_.step - 1), x}) ? sieved = middle + 1 : end = middle;
    }
    if (sieved == 0 || sieved > all.stop) return {{all, sieved != 0}};
    return {{{0, sieved - 1}, true}, {{sieved, all.stop}, false}};
  }

  static constexpr double kLeastFormulaGap = 1e5;

  Function function_;
  const Tally& rows_;
  bool is_gpu_;
  u32 threads_;
};

}  // namespace

Method Summatory::settled_method(Method asked) const {
  const bool has_formula = mertens::has_formula(function);
  if (!has_formula && asked == Method::kCombinatorial)
    throw RequestError(fmt::format(
        "the combinatorial method sums mu, lambda, phi, squarefree, tau and sigma, but not {}",
        name_of(function)));
  const Method method = has_formula ? asked : Method::kSieve;
  if (method == Method::kSieve && !rows.range.narrow())
    throw RequestError(
        fmt::format("the stop is above 2^64-1, the limit for sieving {}", name_of(function)));
  if (rows.range.stop > mertens::kMostX)
    throw RequestError(
        fmt::format("the stop is above 1e26, the limit for the sum of {}", name_of(function)));
  return method;
}

double Summatory::cpu_seconds(Method settled, u32 threads) const {
  const SumCosts costs(*this, false, threads);
  return costs.seconds(costs.groups(settled));
}

double Summatory::seconds(Method settled, const Engine& engine) const {
  const SumCosts costs(*this, engine.gpu != nullptr, engine.threads);
  return costs.seconds(costs.groups(settled)) / engine.speed;
}

std::vector<RowGroup> Summatory::quickest_groups(Method settled, const Engine& engine) const {
  const SumCosts costs(*this, engine.gpu != nullptr, engine.threads);
  std::vector<RowGroup> groups = costs.groups(settled);
  try {
    // A lack of memory for the last row must not come to light only there.
    for (const RowGroup& group : groups) {
      const u128 x = rows.x_of(group.rows.stop);
      if (group.is_by_formula && x >= mertens::kLeastX)
        mertens::choose_parameters(function, x, engine);
    }
  } catch (const MachineError&) {
    groups = costs.groups(Method::kSieve);
    if (settled != Method::kAuto || costs.seconds(groups) > kLongestStandInSeconds) throw;
  }
  return groups;
}

std::vector<RowGroup> Summatory::agreed_groups(Method settled, const Scheduler& scheduler) const {
  auto groups = scheduler.agree<std::vector<RowGroup>>(
      fmt::format("the way to each row, by method {}", static_cast<int>(settled)),
      [&] { return quickest_groups(settled, scheduler.engine()); });
  require_all_rows(rows, groups);
  for (const RowGroup& group : groups) {
    if (group.is_by_formula ? !mertens::has_formula(function) : !group.range_in(rows).narrow())
      serialization::refuse();
  }
  return groups;
}

}  // namespace warpsieve::functions
