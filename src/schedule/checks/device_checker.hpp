#pragma once

#include <cmath>
#include <vector>

#include "schedule/checks/fingerprint.hpp"
#include "schedule/checks/policy.hpp"

namespace warpsieve {

/// Holds a worker, and has its GPU check some short units that the job really uses. Each is
/// repeated at once, which finds a card that fails now and then. Later they all take a second
/// route, which finds a spoiled table or a kernel that is wrong. A difference throws WrongResult.
class DeviceChecker {
 public:
  DeviceChecker(const Engine& engine, const PackedPhase& phase, const SpotCheckPolicy& policy,
                CheckLog& log);

  /// It is started again after each second route, so that the two never need memory together.
  const Worker<files::Bytes>& worker() const { return worker_; }

  /// If a check is due, the weight that the next unit should have for it. `remaining` are the
  /// indices after the worker's last unit.
  std::optional<double> plan(Range remaining);

  files::Bytes run_and_check(const WorkUnit& unit);

  /// The worker may be gone afterwards.
  void finish();

 private:
  struct Claim {
    Fingerprint result;
    std::optional<u64> looked_at;
  };

  void try_weights(Range remaining, double seconds);
  void repeat(const Claim& claim) const;
  double budget(double share, const CheckLog::Time& spent) const;
  bool is_second_route_overdue() const;
  void take_second_route_if_due(bool is_last);

  const Engine& engine_;
  const PackedPhase& phase_;
  const SpotCheckPolicy& policy_;
  CheckLog& log_;
  Worker<files::Bytes> worker_;

  double second_route_seconds_ = 0;  // as expected
  double weight_ = 0;
  double run_seconds_ = 0;  // of that weight
  double least_run_seconds_ = HUGE_VAL;
  bool is_weight_settled_ = false;
  bool has_just_checked_ = false;
  std::vector<Claim> claims_;  // that no second route has seen
};

}  // namespace warpsieve
