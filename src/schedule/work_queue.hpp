#pragma once

#include <deque>

#include "platform/stopwatch.hpp"
#include "schedule/messages.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve {

/// Hands a job out in shares, and merges their results in order, so that each number counts once.
/// Only a few shares for each worker are ever open, however long the range.
class Ledger {
 public:
  /// Carries on from the checkpoint, if there is one.
  Ledger(Range job, const Task& task, const Steps& steps, u32 workers,
         checkpoints::Checkpoint* checkpoint);

  /// The next share, unless all are given out or too many are open.
  std::optional<Range> assign(Appetite appetite);

  /// Returns what could be merged. Throws WrongResult unless the share is an open one.
  std::optional<Range> accept(Result result);

  /// Output of the earliest open share.
  void take_output(std::span<const u8> bytes);

  bool is_all_assigned() const { return !unassigned_; }
  bool is_complete() const { return !unmerged_; }

  /// Each of these saves the checkpoint.
  void note_fault(const WrongResult& fault);
  void close();

 private:
  struct Open {
    Range share;
    std::optional<Result> result;
  };

  void resume();
  u64 width_for(Appetite appetite) const;
  void note_progress();

  Range job_;
  const Task& task_;
  const Steps& steps_;
  u32 workers_;
  checkpoints::Checkpoint* checkpoint_;
  std::optional<Range> unassigned_;
  std::optional<Range> unmerged_;
  std::deque<Open> open_;
  Stopwatch age_;
  double next_note_ = 0;
};

}  // namespace warpsieve
