#pragma once

#include <future>
#include <memory>
#include <random>

#include "platform/stopwatch.hpp"
#include "sieve/forwarding_engine.hpp"

namespace warpsieve {

/// When chunks are chosen. With all zeros, the first is, and then each that finds the CPU free.
struct RecheckSchedule {
  double first_after_seconds = 1;

  /// So many chunks at most are passed over, so that no pattern in the work can hide a fault.
  u32 most_skipped = 15;

  /// A check starts only if the job should last this many times as long, and so not wait for it.
  double margin = 3;
};

/// Works random chunks of another engine's results out again on the CPU, beside the job. A
/// difference throws WrongResult from a later call.
class RecheckedEngine final : public ForwardingEngine {
 public:
  RecheckedEngine(std::unique_ptr<Engine> engine, u32 idle_threads, RecheckSchedule schedule = {});
  ~RecheckedEngine() override { stop_.request_stop(); }

  void prepare(Range job, Need need) override;
  Pending<u64> count(Range chunk) override;
  Pending<void> bits(Range chunk, BitSink sink) override;
  Pending<void> fold(Range chunk, const Fold& fold, FoldSink sink) override;
  Pending<void> select(Range chunk, const Selector& selector, SelectionSink sink) override;
  void finish_checks() override;
  u64 rechecked_chunks() const override { return rechecked_; }

 private:
  struct Claim {
    Range range;
    std::string answer;  // a count, or a checksum
    std::function<std::string(Engine& judge, const ProgressCallback& check_in)> work_out;
    bool host_is_busy = false;  // with the job's output, so that checks must be rare
  };

  bool chooses(Range chunk, bool host_is_busy = false);
  bool has_time_for(Range chunk, bool host_is_busy) const;
  void check(Claim claim);

  std::unique_ptr<Engine> engine_;
  u32 idle_threads_;
  RecheckSchedule schedule_;
  std::minstd_rand random_;

  Range job_;
  Need need_ = Need::kCount;
  Stopwatch age_;
  std::optional<u64> first_number_;
  bool has_chosen_ = false;
  double next_choice_ = 0;
  u32 to_skip_ = 0;
  double check_seconds_ = 0;
  u64 rechecked_ = 0;

  struct Timing {
    double seconds;
    double rest_seconds;
  };
  std::stop_source stop_;
  std::future<Timing> check_;
};

}  // namespace warpsieve
