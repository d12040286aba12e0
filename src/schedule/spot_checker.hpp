#pragma once

#include <future>
#include <optional>
#include <stop_token>

#include "platform/files/checksum.hpp"
#include "platform/stopwatch.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve {

/// What a unit gave, in a form that is small enough to keep.
struct Fingerprint {
  void add_output(std::span<const u8> bytes);
  bool matches(const Fingerprint& other) const;
  std::string describe(const PackedPhase& phase) const;

  files::Bytes part;
  u64 output_bytes = 0;
  files::RunningChecksum output;
};

/// Works some of one worker's units out again on the CPU, one at a time and beside the job. The
/// units are those that the job really uses. A difference throws WrongResult from a later call.
class SpotChecker {
 public:
  SpotChecker(const PackedPhase& phase, const SpotCheckPolicy& policy, std::atomic<u64>& passed);
  SpotChecker(const SpotChecker&) = delete;
  SpotChecker& operator=(const SpotChecker&) = delete;
  ~SpotChecker() { stop_.request_stop(); }

  bool is_enabled() const { return policy_.make_checker && phase_.spec.cost.cpu_seconds; }

  /// Told of each unit's first index, for estimating the time left.
  void note_start(u64 index) { first_index_ = first_index_.value_or(index); }

  /// If a check is due, the weight that the next unit should have for it: at most `most`.
  /// `remaining` are the indices after the worker's last unit.
  std::optional<double> plan(Range remaining, double most);

  void start(Range unit, Fingerprint claimed, const std::string& engine);

  /// Waits for the check that is under way.
  void finish();

 private:
  double affordable_seconds(Range remaining) const;

  const PackedPhase& phase_;
  const SpotCheckPolicy& policy_;
  std::atomic<u64>& passed_;
  std::optional<Engine> checker_;

  Stopwatch age_;
  std::optional<u64> first_index_;
  double next_check_;

  std::stop_source stop_;
  std::future<double> check_;  // gives the seconds to rest; last, so that it ends first
};

}  // namespace warpsieve
