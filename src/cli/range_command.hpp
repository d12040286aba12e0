#pragma once

#include "cli/run.hpp"

namespace warpsieve::cli {

/// A command that asks one engine about one range.
class RangeCommand : public Command {
 public:
  void declare(Options& options) final {
    range_.declare(options);
    declare_own(options);
    engine_.declare(options);
    report_.declare(options);
  }

 protected:
  /// What one CPU thread needs for each number, beside sieving, to walk through or print its
  /// primes.
  static constexpr double kNanosecondsToVisit = 0.15;
  static constexpr double kNanosecondsToPrint = 0.1;

  virtual void declare_own(Options& /*options*/) {}

  /// As given, or else the table's. Opening a table checks its whole index, so that is done once.
  Range range() const;

  Run start(Need need, double nanoseconds_per_number = 0) const {
    return {engine_.options(), {range(), need, nanoseconds_per_number}, report_};
  }

  RangeArguments range_;
  EngineArguments engine_;
  ReportArguments report_;

 private:
  mutable std::optional<Range> table_range_;
};

}  // namespace warpsieve::cli
