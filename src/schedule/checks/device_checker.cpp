#include "schedule/checks/device_checker.hpp"

#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

// The shares of a job's time.
constexpr double kShareOfRepeats = 0.015;
constexpr double kShareOfSecondRoutes = 0.007;

// A fault can show in any launch, so many short runs find more than a few long ones.
constexpr double kRunSeconds = 4e-4;
constexpr double kWeightGrowth = 4;

// A check has to be worth a unit of its own, and starting a second route is never quicker.
constexpr double kLeastRepeatSeconds = 0.005;
constexpr double kLeastSecondRouteSeconds = 0.05;

// By then a job has had a check by another route, whatever that costs.
constexpr double kLatestSecondRouteSeconds = 8;

constexpr std::size_t kMostClaims = 64;
constexpr std::size_t kClaimsInTurn = 3;

}  // namespace

DeviceChecker::DeviceChecker(const Engine& engine, const PackedPhase& phase,
                             const SpotCheckPolicy& policy, CheckLog& log)
    : engine_(engine), phase_(phase), policy_(policy), log_(log) {
  const Stopwatch stopwatch;
  worker_ = phase.start(engine, phase.spec.indices);
  second_route_seconds_ = std::max(2 * stopwatch.seconds(), kLeastSecondRouteSeconds);
}

double DeviceChecker::budget(double share, const CheckLog::Time& spent) const {
  if (policy_.margin == 0) return HUGE_VAL;
  return share * log_.age.seconds() - spent.seconds() / policy_.gpus;
}

bool DeviceChecker::is_second_route_overdue() const {
  return log_.passed == 0 && log_.second_routes.seconds() == 0 &&
         log_.age.seconds() > kLatestSecondRouteSeconds;
}

std::optional<double> DeviceChecker::plan(Range remaining) {
  if (policy_.gpus == 0 || !engine_.second_route || !phase_.spec.cost.cpu_seconds ||
      std::exchange(has_just_checked_, false) || log_.age.seconds() < policy_.first_after_seconds)
    return std::nullopt;
  if (weight_ == 0) {
    const PhaseSpec& spec = phase_.spec;
    weight_ = std::max(spec.cost.weight(spec.aligned(remaining.first(1), remaining)),
                       1e-6 * worker_.efficient_weight);
    run_seconds_ = weight_ / worker_.efficient_weight * worker_.efficient_seconds;
  }
  const double seconds = budget(kShareOfRepeats, log_.repeats);
  if (seconds < std::max(kLeastRepeatSeconds, 2 * run_seconds_) && !is_second_route_overdue())
    return std::nullopt;
  if (!is_weight_settled_) try_weights(remaining, seconds / 2);
  return weight_;
}

// A unit can cost far more than its weight says, so this tries ever larger ones from the least.
void DeviceChecker::try_weights(Range remaining, double seconds) {
  const PhaseSpec& spec = phase_.spec;
  const Stopwatch all;
  try {
    while (!is_weight_settled_ && all.seconds() < seconds) {
      is_weight_settled_ = true;
      if (kWeightGrowth * weight_ > worker_.efficient_weight) break;
      const Stopwatch stopwatch;
      const Fingerprint trial(worker_,
                              spec.aligned(spec.cost.prefix(remaining, weight_), remaining));
      least_run_seconds_ = std::min(least_run_seconds_, stopwatch.seconds());
      if (stopwatch.seconds() > std::max(kRunSeconds, 1.5 * least_run_seconds_)) break;
      is_weight_settled_ = false;
      weight_ *= kWeightGrowth;
    }
  } catch (const RequestError&) {
    // A condition has no value here. The unit that really gets there will say so.
  }
  log_.repeats.add(all.seconds());
}

// Units are repeated in turn, since a buffer that still holds the right result would hide a fault.
files::Bytes DeviceChecker::run_and_check(const WorkUnit& unit) {
  has_just_checked_ = true;
  const double seconds = budget(kShareOfRepeats, log_.repeats);
  const Stopwatch stopwatch;
  engine_.take_checksum();
  const Fingerprint result(worker_, WorkUnit{unit.indices, unit.progress, unit.output});
  run_seconds_ = stopwatch.seconds();
  if (claims_.size() == kMostClaims) claims_.erase(claims_.begin());
  claims_.push_back({result, engine_.take_checksum()});

  u32 repeats = 0;
  do {
    const Stopwatch own;
    repeat(claims_[claims_.size() - 1 - repeats % std::min(claims_.size(), kClaimsInTurn)]);
    run_seconds_ = std::min(run_seconds_, own.seconds());
  } while (++repeats < policy_.most_repeats && stopwatch.seconds() + run_seconds_ < seconds);
  log_.repeats.add(stopwatch.seconds());
  if (run_seconds_ > kWeightGrowth * std::max(kRunSeconds, least_run_seconds_)) {
    weight_ /= kWeightGrowth;  // the work has grown dearer than its weight
    run_seconds_ /= kWeightGrowth;
  }
  take_second_route_if_due(false);
  return result.part;
}

void DeviceChecker::repeat(const Claim& claim) const {
  const auto& [result, looked_at] = claim;
  result.require_same({worker_, result.indices}, phase_, engine_.name, "a repeat");
  const std::optional<u64> again = engine_.take_checksum();
  if (looked_at && again && again != looked_at) {
    result.refuse(engine_.name, fmt::format("checksum {:016x} of its search", *looked_at),
                  "a repeat", fmt::format("{:016x}", *again));
  }
}

void DeviceChecker::finish() { take_second_route_if_due(true); }

void DeviceChecker::take_second_route_if_due(bool is_last) {
  if (claims_.empty() ||
      (budget(kShareOfSecondRoutes, log_.second_routes) < second_route_seconds_ &&
       !is_second_route_overdue()))
    return;
  const Stopwatch stopwatch;
  worker_.run = nullptr;
  try {
    const Engine second = engine_.second_route(engine_.threads, Engine::Route::kMostDifferent);
    // A unit that another worker was too slow for comes out of order.
    WideRange all = claims_.front().result.indices;
    for (const Claim& claim : claims_) all = all.joined(claim.result.indices);
    const Worker<files::Bytes> other = phase_.start(second, all.narrow().value());
    for (const auto& [result, looked_at] : claims_) {
      result.require_same({other, result.indices}, phase_, engine_.name, "a second route");
      ++log_.passed;
      if (policy_.margin != 0 && stopwatch.seconds() > second_route_seconds_) break;
    }
  } catch (const MachineError&) {
    // It may need more memory than there is. Any other failure will meet the worker too.
  }
  claims_.clear();
  if (!is_last) worker_ = phase_.start(engine_, phase_.spec.indices);
  second_route_seconds_ = std::max(stopwatch.seconds(), kLeastSecondRouteSeconds);
  log_.second_routes.add(stopwatch.seconds());
}

}  // namespace warpsieve
