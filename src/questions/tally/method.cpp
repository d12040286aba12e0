#include "questions/tally/method.hpp"

#include <cmath>
#include <numeric>

#include "formulas/gourdon/gourdon.hpp"
#include "questions/tally/terms.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve {
namespace {

// No machine gains by the formula on a range that is narrower than either of these.
constexpr double kLeastFormulaWidth = 1e5;
constexpr double kLeastShareOfTwoThirdsPower = 1e-3;

// A wider range would take any machine centuries.
constexpr double kWidestUnaskedSieve = 1e22;

// The times of both methods on a GPU, or on so many CPU threads.
class Costs {
 public:
  Costs(const Tally& tally, const Engine* gpu, u32 threads)
      : tally_(tally), weight_(weight_of(tally).value()), gpu_(gpu), threads_(threads) {}
  Costs(const Tally& tally, const Engine& engine)
      : Costs(tally, engine.gpu ? &engine : nullptr, engine.threads) {}

  double sieve(WideRange range) const {
    if (weight_ == gourdon::Weight{} && range.narrow()) {
      return gpu_ != nullptr ? gpu_sieve_seconds(*range.narrow()) / gpu_->speed
                             : cpu::sieving_seconds(*range.narrow(), need(), threads_);
    }
    const Engine engine = gpu_ != nullptr ? *gpu_ : cpu::make_engine(threads_);
    return estimate_over_windows(tally_.selection, range, [&](const Window& window) {
      return plan_matches(engine, window, usage()).seconds();
    });
  }

  double formula(u128 x) const {
    return gpu_ != nullptr ? gourdon::gpu_seconds(x, weight_) / gpu_->speed
                           : gourdon::cpu_seconds(x, threads_, weight_);
  }

  /// Simpson's rule gives the mean time of many steps.
  double formula_for_all() const {
    const auto [start, stop] = tally_.range;
    double seconds = start > 2 ? formula(start) : 0;
    for (const u128 x : tally_.points) seconds += formula(x);
    if (!tally_.points.empty()) return seconds;
    const double mean = (formula(start) + 4 * formula(start / 2 + stop / 2) + formula(stop)) / 6;
    return seconds + formula(stop) + (static_cast<double>(tally_.rows()) - 1) * mean;
  }

  /// Each point is reached by the sieve from the one before it, or afresh by the formula.
  std::pair<std::vector<RowGroup>, double> quickest_groups() const {
    std::vector<RowGroup> groups;
    double seconds = 0;
    std::array<double, 128> rates{};  // for each number, by the height's bits
    for (u64 row = 0; row < tally_.points.size(); ++row) {
      const WideRange gap = RowGroup{{row, row}}.range_in(tally_);
      double& rate = rates[highest_one(gap.stop | 1)];
      if (rate == 0) rate = sieve_rate(gap.stop);
      const bool is_by_formula = formula(gap.stop) < rate * gap.width();
      seconds += is_by_formula ? formula(gap.stop) : rate * gap.width();
      if (groups.empty() || groups.back().is_by_formula != is_by_formula)
        groups.push_back({{row, row}, is_by_formula});
      groups.back().rows.stop = row;
    }
    return {groups, seconds + (tally_.range.start > 2 ? formula(tally_.range.start) : 0)};
  }

  double formula_where_quicker() const {
    return tally_.points.empty() ? formula_for_all() : quickest_groups().second;
  }

  Need need() const { return tally_.is_bare_count() ? Need::kCount : Need::kBits; }
  Usage usage() const {
    return {.sums = tally_.summand.has_value(), .has_bins = tally_.modulus.has_value()};
  }

 private:
  // Near x, over a range about as wide as one for which the formula would take as long.
  double sieve_rate(u128 x) const {
    const auto width = static_cast<u128>(std::pow(static_cast<double>(x), 2.0 / 3) + 1e7);
    const WideRange sample(std::max(x, width) - width, std::max(x, width));
    return sieve(sample) / sample.width();
  }

  const Tally& tally_;
  gourdon::Weight weight_;
  const Engine* gpu_;
  u32 threads_;
};

bool takes_formula(const std::vector<RowGroup>& groups) {
  return std::ranges::any_of(groups, &RowGroup::is_by_formula);
}

}  // namespace

std::optional<gourdon::Weight> weight_of(const Tally& tally) {
  const u32 power = tally.summand ? sums::power_of(*tally.summand) : 0;
  const u64 modulus = tally.selection.residue_class.modulus;
  if (tally.selection.tuplet != 1U || tally.selection.is_filtered() ||
      (tally.summand && power == 0) || modulus > kLargestModulus)
    return std::nullopt;
  const u64 both = std::lcm(modulus, u64{tally.residues()});
  const gourdon::Weight weight{power, static_cast<u32>(both)};
  return both <= kLargestModulus && gourdon::has_formula(weight) ? std::optional(weight)
                                                                 : std::nullopt;
}

void require_room_for(u128 x, const gourdon::Weight& weight, const Engine& engine) {
  gourdon::choose_parameters(std::max(x, gourdon::kLeastX), engine, weight);
}

std::vector<RowGroup> plan_groups(const Scheduler& scheduler, const Tally& tally, Method method) {
  if (tally.rows() > kMaxU64) throw RequestError("that is over 2^64 rows; take a longer step");
  const Range rows{0, static_cast<u64>(tally.rows() - 1)};
  if (method != Method::kAuto) return {{rows, method == Method::kCombinatorial}};
  auto groups = scheduler.agree<std::vector<RowGroup>>("the way to each point", [&] {
    return Costs(tally, scheduler.engine()).quickest_groups().first;
  });
  require_all_rows(tally, groups);
  return groups;
}

void require_all_rows(const Tally& tally, const std::vector<RowGroup>& groups) {
  u64 next = 0;
  for (const RowGroup& group : groups) {
    if (std::exchange(next, group.rows.stop + 1) != group.rows.start || next <= group.rows.start)
      serialization::refuse();
  }
  if (next != tally.rows()) serialization::refuse();
}

void for_each_group(const Scheduler& scheduler, const Tally& tally,
                    const std::vector<RowGroup>& groups, u128 first_row,
                    const std::function<void(const RowGroup&)>& run) {
  // A sieved row is taken to cost half of what the formula would, unless it is much too near.
  const auto work = [&](const RowGroup& group) {
    const WideRange range = group.range_in(tally);
    const double by_formula =
        group.rows.width() * std::pow(static_cast<double>(range.stop) + 1, 2.0 / 3);
    return group.is_by_formula ? by_formula : std::min(by_formula / 2, range.width());
  };
  std::vector<RowGroup> rest;
  double work_left = 0;
  for (RowGroup group : groups) {
    if (group.rows.stop < first_row) continue;
    group.rows.start = std::max<u64>(group.rows.start, first_row);
    work_left += work(rest.emplace_back(group));
  }
  for (const RowGroup& group : rest) {
    scheduler.within_share(work(group) / std::max(work_left, work(group)), [&] { run(group); });
    work_left -= work(group);
  }
}

Method CountingJob::settled_method(Method asked) const {
  const WideRange range = tally.range;
  const gourdon::Weight weight = weight_of(tally).value();
  if (range.stop > gourdon::most_x(weight) && asked != Method::kSieve) {
    if (asked == Method::kAuto && range.width() <= kWidestUnaskedSieve) return Method::kSieve;
    throw RequestError(fmt::format(
        "STOP is above the limit of 1e{:.0f} for the combinatorial method\nA sieve goes further, "
        "for a narrower range.",
        std::log10(static_cast<double>(gourdon::most_x(weight)))));
  }
  if (asked != Method::kAuto) return asked;
  const bool has_points = !tally.points.empty();
  if (range.width() > kWidestUnaskedSieve && !has_points) return Method::kCombinatorial;
  const double power = std::pow(static_cast<double>(range.stop), 2.0 / 3);
  const double least = std::max(kLeastFormulaWidth, kLeastShareOfTwoThirdsPower * power);
  return range.width() / static_cast<double>(has_points ? 1 : tally.rows()) < least ? Method::kSieve
                                                                                    : Method::kAuto;
}

double CountingJob::cpu_seconds(Method method, u32 threads) const {
  const Costs costs(tally, nullptr, threads);
  if (method == Method::kCombinatorial) return costs.formula_for_all();
  const double by_sieve = costs.sieve(tally.range);
  return method == Method::kSieve ? by_sieve : std::min(by_sieve, costs.formula_where_quicker());
}

double CountingJob::seconds(Method method, const Engine& engine) const {
  const Costs costs(tally, engine);
  return method == Method::kSieve ? costs.sieve(tally.range) : costs.formula_for_all();
}

Method CountingJob::quickest_method(const Engine& engine) const {
  const Costs costs(tally, engine);
  if (tally.range.width() <= kWidestUnaskedSieve &&
      (costs.sieve(tally.range) < costs.formula_where_quicker() ||
       (!tally.points.empty() && !takes_formula(costs.quickest_groups().first))))
    return Method::kSieve;
  try {
    require_room(Method::kCombinatorial, engine);
    return Method::kCombinatorial;
  } catch (const MachineError&) {
    if (!tally.range.narrow()) throw;  // that sieve is too slow to stand in
    return Method::kSieve;
  }
}

void CountingJob::require_room(Method method, const Engine& engine) const {
  if (method == Method::kAuto) method = quickest_method(engine);
  const gourdon::Weight weight = weight_of(tally).value();
  const Costs costs(tally, engine);
  if (method == Method::kCombinatorial) {
    require_room_for(tally.range.stop, weight, engine);
  } else if (weight == gourdon::Weight{} && tally.range.narrow()) {
    engine.source->prepare(*tally.range.narrow(), costs.need());
  } else {
    estimate_over_windows(tally.selection, tally.range, [&](const Window& window) {
      const MatchPlan plan = plan_matches(engine, window, costs.usage());
      plan.require_room();
      return plan.seconds();
    });
  }
}

Method CountingJob::agreed_method(const Scheduler& scheduler, Method asked) const {
  const Method settled = settled_method(asked);
  if (settled != Method::kAuto) return settled;
  const bool sieves = scheduler.agree<bool>(
      "whether to sieve" + (continues ? fmt::format(" from {}", tally.range.start) : ""),
      [&] { return quickest_method(scheduler.engine()) == Method::kSieve; });
  return sieves ? Method::kSieve : tally.points.empty() ? Method::kCombinatorial : Method::kAuto;
}

}  // namespace warpsieve
