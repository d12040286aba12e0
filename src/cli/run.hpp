#pragma once

#include "api/solver.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"
#include "cli/result_file.hpp"
#include "cli/rows.hpp"
#include "cli/shared_options.hpp"
#include "cli/signals.hpp"

namespace warpsieve::cli {

/// One run of a command: its solver, its progress bar, its clock and its report.
class Run {
 public:
  /// The arguments must outlive it.
  explicit Run(const Arguments& given);

  Solver& solver() { return solver_; }

  /// The range that is given, or else the widest that the table can answer for.
  Range range();
  WideRange wide_range() { return has_range(given_) ? range_of(given_) : range(); }

  /// The request with this range and a new progress bar, which shows a speed if `has_speed`.
  Request request(WideRange range, bool has_speed = true);

  /// The line that --header asks for, or nothing.
  std::string header(const Columns& columns) const;

  /// The file of -o, or standard output if that names none or "-".
  Destination destination() const;

  /// Starts a result that comes row by row. As JSON it is `head`, with the rows under `key`.
  Rows& rows(const JsonObject& head, std::string_view key, const Columns& columns);

  /// Starts rows of text for a file, which finish() commits.
  Rows& rows(const files::Target& file, const Columns& columns);

  /// Stops the clock and prints the result: `text`, or `json` with the engine and the times added.
  /// After rows(), these are what follows the rows.
  ExitStatus finish(std::string_view text = {}, JsonObject json = {});

 private:
  void print_time(double seconds) const;

  const Arguments& given_;
  Request request_;
  Stopwatch stopwatch_;
  Solver solver_;
  std::optional<SaveOnSignal> saver_;
  std::optional<ProgressBar> progress_;
  std::optional<ResultFile> file_;
  std::optional<Rows> rows_;
};

/// Adds the request's selection and bins.
JsonObject described(JsonObject json, const Request& request);

/// An object with the request's `start` and `stop`, its selection and its bins.
JsonObject json_of(const Request& request);

}  // namespace warpsieve::cli
