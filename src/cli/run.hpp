#pragma once

#include "cli/arguments.hpp"
#include "cli/json.hpp"
#include "cli/progress.hpp"
#include "cli/rows.hpp"
#include "driver/driver.hpp"
#include "engines/select.hpp"

namespace warpsieve::cli {

/// One run of a command: its engine, its progress, its output, and a clock that starts before all.
class Run {
 public:
  Run(const EngineOptions& options, const Workload& work, const ReportArguments& wishes);

  Engine& engine() const { return *selected_.engine; }
  Range range() const { return range_; }

  /// A job over the range, or over another, whose progress is shown.
  Job job();
  Job job(Range range);

  /// An object with the range's `start` and `stop`.
  JsonObject json() const;

  /// Starts a result that comes row by row. As JSON it is `head`, with the rows under `key`.
  Rows& rows(const JsonObject& head, std::string_view key);

  /// Stops the clock and prints the result: `text`, or `json` with the engine and the times added.
  /// After rows(), these are what follows the rows.
  void finish(std::string_view text = {}, JsonObject json = {});

 private:
  Stopwatch stopwatch_;
  SelectedEngine selected_;
  Range range_;
  ReportArguments wishes_;
  std::optional<ProgressBar> progress_;
  std::optional<Rows> rows_;
};

/// Such as "gpu (mod6)".
std::string describe(const Engine& engine);

}  // namespace warpsieve::cli
