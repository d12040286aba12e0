#include "schedule/checks/cpu_checker.hpp"

#include <limits>
#include <system_error>

#include "platform/threads.hpp"

namespace warpsieve {
namespace {

// A unit with this much output keeps the host's cores busy, so checks then rest in between.
constexpr double kBusyOutputBytes = 8 * kMiB;
constexpr double kRestPerCheck = 100;
// Many short checks cover more places than a few long ones.
constexpr double kLongestCheckSeconds = 20;
// A unit is shortened for a check by at most this factor.
constexpr double kMostShortening = 1024;

struct Abandoned {};

}  // namespace

std::optional<double> CpuChecker::plan(Range remaining, double most) {
  if (!policy_.make_checker || !phase_.spec.cost.cpu_seconds) return std::nullopt;
  if (check_.valid() && check_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
    finish();
  if (check_.valid() || age_.seconds() < next_check_) return std::nullopt;

  const PhaseSpec& spec = phase_.spec;
  if (!checker_) checker_ = policy_.make_checker(spec.cost.check_memory_bytes);
  const double affordable = affordable_seconds(remaining);
  for (double weight = most; weight * kMostShortening >= most; weight /= 2) {
    const Range unit = spec.aligned(spec.cost.prefix(remaining, weight), remaining);
    double seconds = 0;
    try {
      seconds = spec.cost.cpu_seconds(unit, *checker_);
    } catch (const MachineError&) {
      return std::nullopt;  // the host has too little memory for a check
    }
    const bool is_host_busy = spec.output.bytes_per_index * unit.width() > kBusyOutputBytes;
    if (is_host_busy && policy_.margin != 0 && age_.seconds() < kRestPerCheck * seconds) break;
    if (seconds <= std::min(affordable, std::max(kLongestCheckSeconds, age_.seconds())))
      return weight;
  }
  return std::nullopt;
}

void CpuChecker::start(Fingerprint claimed, const std::string& engine) {
  const auto check = [this, claimed = std::move(claimed), engine] {
    const Stopwatch stopwatch;
    const ProgressCallback stop_if_asked = [this](Range /*done*/) {
      if (is_abandoned_) throw Abandoned();
    };
    const Heartbeat heartbeat([&] { stop_if_asked({}); });
    const Fingerprint found(phase_.start(*checker_, claimed.indices), claimed.indices,
                            stop_if_asked);
    claimed.require_same(found, phase_, engine, checker_->name);
    ++log_.passed;
    return found.output_bytes > kBusyOutputBytes ? kRestPerCheck * stopwatch.seconds() : 0;
  };
  try {
    check_ = std::async(std::launch::async, check);
  } catch (const std::system_error&) {
    // The system has no thread to spare. The GPU still checks itself.
  }
}

void CpuChecker::finish() {
  if (!check_.valid()) return;
  const double rest_seconds = check_.get();
  next_check_ = age_.seconds() + rest_seconds;
}

double CpuChecker::affordable_seconds(Range remaining) const {
  if (policy_.margin == 0) return std::numeric_limits<double>::infinity();
  const CostModel& cost = phase_.spec.cost;
  const double seconds_left = age_.seconds() * cost.weight(remaining) /
                              cost.weight({first_index_.value_or(0), remaining.start});
  return seconds_left / policy_.margin;
}

}  // namespace warpsieve
