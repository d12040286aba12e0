#pragma once

#include "math/range.hpp"
#include "platform/stopwatch.hpp"

namespace warpsieve::cli {

/// Shows a job's progress on standard error, if that is a terminal and the job is slow enough.
class ProgressBar {
 public:
  ProgressBar(Range job, bool quiet);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void advance(Range done);

 private:
  Range job_;
  bool enabled_;
  Stopwatch stopwatch_;
  std::optional<u64> first_number_;  // of this run, which may have resumed
  double next_drawing_ = 0.5;        // seconds
};

/// Erases the progress line if standard output shares its terminal.
void make_way_for_results();

/// Safe in a signal handler.
void erase_progress_line();

}  // namespace warpsieve::cli
