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

  Run start() const { return {engine_, report_, checkpoint_, method_}; }

  RangeArguments range_;
  EngineArguments engine_;
  MethodArguments method_;  // a command that takes them declares them among its own
  ReportArguments report_;
  std::optional<std::string> checkpoint_;
};

/// One that can also resume, and be shared among ranks.
class LongCommand : public RangeCommand {
 public:
  void declare(Options& options) final {
    RangeCommand::declare(options);
    options.push_back(checkpoint_option(checkpoint_));
  }

  bool serves_ranks() const final { return true; }
};

}  // namespace warpsieve::cli
