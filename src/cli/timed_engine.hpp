#pragma once

#include "cli/arguments.hpp"
#include "cli/json.hpp"
#include "engines/select.hpp"
#include "system/stopwatch.hpp"

namespace warpsieve::cli {

/// The engine of one run, on a clock that starts before it does.
class TimedEngine {
 public:
  TimedEngine(const EngineOptions& options, Range job) : selected_(select_engine(options, job)) {}

  Engine& engine() const { return *selected_.engine; }

  /// Stops the clock and prints the result: `text`, or `json` with the engine and the times added.
  void report(const ReportArguments& wishes, std::string_view text, JsonObject json) const;

 private:
  Stopwatch stopwatch_;
  SelectedEngine selected_;
};

/// Such as "gpu (mod6)".
std::string describe(const Engine& engine);

}  // namespace warpsieve::cli
