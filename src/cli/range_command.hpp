#pragma once

#include "cli/run.hpp"

namespace warpsieve::cli {

/// A command that asks about one range.
class RangeCommand : public Command {
 public:
  void declare(Options& options) override {
    range_.declare(options);
    declare_own(options);
    engine_.declare(options);
    report_.declare(options);
  }

 protected:
  virtual void declare_own(Options& /*options*/) {}

  /// As given, or else the table's. Opening a table checks its whole index, so that is done once.
  Range range() const;

  Run start(Need need, double nanoseconds_per_number = 0,
            const std::optional<files::Target>& output = std::nullopt) const {
    return {
        engine_.options(), {range(), need, nanoseconds_per_number}, report_, {checkpoint_, output}};
  }

  RangeArguments range_;
  EngineArguments engine_;
  ReportArguments report_;
  std::optional<std::string> checkpoint_;

 private:
  mutable std::optional<Range> table_range_;
};

/// One that can also resume, and be shared among ranks.
class LongCommand : public RangeCommand {
 public:
  void declare(Options& options) final {
    RangeCommand::declare(options);
    options.push_back(
        {"--checkpoint", "FILE", "Save the progress there, and resume from it", &checkpoint_});
  }

  bool serves_ranks() const override { return true; }
};

}  // namespace warpsieve::cli
