#pragma once

#include "api/solver.hpp"
#include "cli/arguments.hpp"
#include "cli/json.hpp"
#include "cli/progress.hpp"
#include "cli/result_file.hpp"
#include "cli/rows.hpp"
#include "cli/signals.hpp"

namespace warpsieve::cli {

/// One run of a command: its solver, its progress bar, its clock and its report.
class Run {
 public:
  Run(const EngineArguments& engine, const ReportArguments& wishes, Request request = {},
      bool reports_method = false);

  Solver& solver() { return solver_; }

  /// The range that is given, or else the widest that the table can answer for.
  Range range(const RangeArguments& given);
  WideRange wide_range(const RangeArguments& given);

  /// The request with this range and a new progress bar, which shows a speed if `has_speed`.
  Request request(WideRange range, bool has_speed = true);

  /// The line that --header asks for, or nothing.
  std::string header(const Columns& columns) const;

  /// Starts a result that comes row by row. As JSON it is `head`, with the rows under `key`.
  Rows& rows(const JsonObject& head, std::string_view key, const Columns& columns);

  /// The same as text, for a file that finish() commits.
  Rows& rows(const files::Target& file, const Columns& columns);

  /// Stops the clock and prints the result: `text`, or `json` with the engine and the times added.
  /// After rows(), these are what follows the rows.
  void finish(std::string_view text = {}, JsonObject json = {});

 private:
  void print_time(double seconds) const;

  Stopwatch stopwatch_;
  Solver solver_;
  ReportArguments wishes_;
  Request request_;
  bool reports_method_;
  std::optional<SaveOnSignal> saver_;
  std::optional<ProgressBar> progress_;
  std::optional<ResultFile> file_;
  std::optional<Rows> rows_;
};

/// An object with the range's `start` and `stop`.
JsonObject json_of(WideRange range);

/// The file that an option names, or standard output if it names none or "-".
Destination destination_of(const FileArguments& output);

}  // namespace warpsieve::cli
