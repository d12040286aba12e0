#pragma once

#include "driver/driver.hpp"
#include "system/stopwatch.hpp"

namespace warpsieve::cli {

/// Shows a job's progress on standard error, if that is a terminal and the job is slow enough.
class ProgressBar {
 public:
  ProgressBar(Range job, bool quiet);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  ProgressCallback callback() {
    return [this](Range done) { advance(done); };
  }

 private:
  void advance(Range done);

  Range job_;
  bool enabled_;
  Stopwatch stopwatch_;
  double next_drawing_ = 0.5;  // seconds
};

/// Safe in a signal handler.
void erase_progress_line();

}  // namespace warpsieve::cli
