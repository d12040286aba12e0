// The scheduler cuts a phase into work units, has workers process them, and merges their results in
// order. It knows no number theory.
#pragma once

#include <vector>

#include "schedule/checks/policy.hpp"
#include "schedule/phase_spec.hpp"

namespace warpsieve {

class Cluster;
namespace checkpoints {
class Checkpoint;
}
template <class Total, class Part = Total>
struct Phase;

/// Both are shares of the whole job, from 0 to 1.
struct Progress {
  double done = 0;
  double resumed = 0;  // the part of `done` that a checkpoint supplied
};

/// It may throw to cancel the job.
using ProgressSink = std::function<void(Progress)>;

/// Who works on a job, and who watches it.
struct Resources {
  std::vector<const Engine*> engines;
  Cluster* cluster = nullptr;
  checkpoints::Checkpoint* checkpoint = nullptr;
  ProgressSink progress;
  SpotCheckPolicy spot_checks;
  /// Whether even a single worker gets a thread of its own.
  bool spares_calling_thread = false;
};

/// Calls `action` on the calling thread, or on another if that one is to be spared.
void run_aside_if(bool is_aside, const std::function<void()>& action);

/// Runs the phases of one job, one after another. Under MPI, every rank runs the same phases and
/// gets the same totals, but only rank 0 gets their output.
class Scheduler {
 public:
  explicit Scheduler(Resources resources) : resources_(std::move(resources)) {}

  /// One engine on the calling thread, and nothing else.
  Scheduler(const Engine& engine)  // NOLINT(google-explicit-constructor)
      : resources_{{&engine}} {}

  /// The first engine, which stands for all when an algorithm makes its plan.
  const Engine& engine() const { return *resources_.engines.front(); }
  checkpoints::Checkpoint* checkpoint() const { return resources_.checkpoint; }
  u32 workers() const;
  /// Whether this is another rank than 0, and so gets no output.
  bool is_follower() const;
  u64 spot_checks() const { return checks_.passed; }
  /// How long its GPUs have spent on checks, on average.
  double check_seconds() const;

  /// The plan of the first phase that had one, on the first engine.
  const std::string& plan() const { return plan_; }
  void note_plan(const std::string& plan) const {
    if (plan_.empty()) plan_ = plan;
  }

  /// Says which job the checkpoint belongs to. Only the first call counts, so one algorithm can use
  /// another. A job of one phase need not call it, and is named after that phase.
  void name_job(const std::string& question, WideRange range) const;

  /// For a choice that depends on the machine, and that later phases rest on. Rank 0 makes it, and
  /// all other ranks get the same, as does any resumed run if it is saved. It is in phase.hpp.
  template <class Choice>
  Choice agree(const std::string& id, const std::function<Choice()>& choose,
               bool is_saved = true) const;

  /// Merges all units into `total`, which a checkpoint may first replace. It is in phase.hpp.
  template <class Total, class Part>
  void run(const Phase<Total, Part>& phase, Total& total) const;

  template <class Total, class Part>
  Total run(const Phase<Total, Part>& phase) const {
    Total total{};
    run(phase, total);
    return total;
  }

  /// Runs `phases`, whose shares are then parts of this share of the job's remaining time.
  void within_share(double share, const std::function<void()>& phases) const;

  /// Takes this share of the job's remaining time as supplied by a checkpoint.
  void resume_share(double share) const;

  /// Runs the rest of the job on another engine alone, with progress but no checkpoint.
  void finish_on(const Engine& engine, const std::function<void(const Scheduler&)>& phases) const;

  /// Runs the rest of the job with a second engine in place of each. All ranks take part, and a
  /// checkpoint gets a second one beside it, for a job that `phases` name. If it is `alone`, only
  /// this rank's first engine has a second, and nothing is saved.
  void take_second_route(const std::function<Engine(const Engine&)>& second_for,
                         const std::function<void(const Scheduler&)>& phases,
                         bool alone = false) const;

 private:
  class ProgressMeter;

  void hand_over(Resources resources, const std::function<void(const Scheduler&)>& phases) const;

  // Whether a phase can be one unit, with nothing packed or copied.
  bool is_plain() const;
  void run_plain(const PhaseSpec& spec, const std::function<void(const WorkUnit&)>& work) const;
  void run_packed(const PackedPhase& phase) const;

  Resources resources_;

  // Running a phase changes only these records of it, so algorithms take a const scheduler.
  mutable Progress progress_;
  mutable double progress_end_ = 1;
  mutable std::string plan_;
  mutable u64 phases_ = 0;
  mutable CheckLog checks_;
};

}  // namespace warpsieve
