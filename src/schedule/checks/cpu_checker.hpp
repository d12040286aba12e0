#pragma once

#include <future>

#include "schedule/checks/fingerprint.hpp"
#include "schedule/checks/policy.hpp"

namespace warpsieve {

/// Works some of one worker's units out again on the CPU, one at a time and beside the job. The
/// units are those that the job really uses. A difference throws WrongResult from a later call.
class CpuChecker {
 public:
  CpuChecker(const PackedPhase& phase, const SpotCheckPolicy& policy, CheckLog& log)
      : phase_(phase), policy_(policy), log_(log), next_check_(policy.first_after_seconds) {}

  CpuChecker(const CpuChecker&) = delete;
  CpuChecker& operator=(const CpuChecker&) = delete;
  ~CpuChecker() { is_abandoned_ = true; }

  /// Told of each unit's first index, for estimating the time left.
  void note_start(u64 index) { first_index_ = first_index_.value_or(index); }

  /// If a check is due, the weight that the next unit should have for it: at most `most`.
  /// `remaining` are the indices after the worker's last unit.
  std::optional<double> plan(Range remaining, double most);

  void start(Fingerprint claimed, const std::string& engine);

  /// Waits for the check that is under way.
  void finish();

 private:
  double affordable_seconds(Range remaining) const;

  const PackedPhase& phase_;
  const SpotCheckPolicy& policy_;
  CheckLog& log_;
  std::optional<Engine> checker_;

  Stopwatch age_;
  std::optional<u64> first_index_;
  double next_check_;

  std::atomic<bool> is_abandoned_ = false;
  std::future<double> check_;  // gives the seconds to rest; last, so that it ends first
};

}  // namespace warpsieve
