#pragma once

#include "api/select.hpp"
#include "cli/arguments.hpp"
#include "cli/json.hpp"
#include "cli/progress.hpp"
#include "cli/rows.hpp"
#include "cli/run_files.hpp"

namespace warpsieve::cli {

/// One run of a command: its files, its engines, its progress and its clock.
class Run {
 public:
  Run(const EngineOptions& options, const Workload& work, const ReportArguments& wishes,
      const FileWishes& files = {});

  Crew crew();
  Engine& engine() const { return selection_.first(); }
  Range range() const { return range_; }

  /// A job over the range, or over another, whose progress is shown.
  Job job();
  Job job(Range range);

  /// Writes to the output, which finish() commits.
  files::ByteSink output() {
    return [this](std::span<const u8> bytes) { files_.write(bytes); };
  }

  /// An object with the range's `start` and `stop`.
  JsonObject json() const;

  /// Starts a result that comes row by row. As JSON it is `head`, with the rows under `key`.
  Rows& rows(const JsonObject& head, std::string_view key);

  /// Stops the clock and prints the result: `text`, or `json` with the engine and the times added.
  /// After rows(), these are what follows the rows.
  void finish(std::string_view text = {}, JsonObject json = {});

 private:
  void print_time(double seconds) const;

  RunFiles files_;  // first, so that a file is refused before CUDA starts
  Stopwatch stopwatch_;
  Selection selection_;
  Range range_;
  ReportArguments wishes_;
  std::optional<ProgressBar> progress_;
  std::optional<Rows> rows_;
};

}  // namespace warpsieve::cli
