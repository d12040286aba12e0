// All that the program prints, and the progress bar that makes way for it.
#pragma once

#include <mutex>
#include <thread>

#include "platform/stopwatch.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve::cli {

/// Writes to standard output. Throws MachineError if that fails.
void print_result(std::string_view text);

/// Writes to standard error, and ignores a failure, which could not be reported.
void print_note(std::string_view text) noexcept;
void print_error(std::string_view message) noexcept;

/// Shows a job's progress on standard error, if that is a terminal and the job is slow enough. It
/// draws on a thread of its own, since a job may take seconds to finish its first chunk.
///
/// Terminal or not, it says once if the job is going to take over an hour.
class ProgressBar {
 public:
  ProgressBar(double numbers, bool quiet);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  /// Only a sieve has a rate of numbers.
  void advance(Progress progress, bool is_sieving);

 private:
  void keep_drawing(const std::stop_token& stop);
  std::string line() const;

  double numbers_;
  bool may_warn_;
  Stopwatch stopwatch_;

  std::mutex mutex_;
  Progress progress_;
  double share_per_second_ = 0;
  std::jthread drawer_;
};

/// Safe in a signal handler.
void erase_progress_line();

}  // namespace warpsieve::cli
