#pragma once

#include "cli/run.hpp"
#include "cli/selection_arguments.hpp"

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

  /// All that the shared options say. It has no range yet.
  Request request() const {
    Request asked{.method = method_.method(),
                  .double_check = method_.double_check,
                  .checkpoint = checkpoint_,
                  .is_command_line = true};
    if (engine_.kernel && asked.method == Method::kAuto) asked.method = Method::kSieve;
    selection_.add_to(asked);
    return asked;
  }

  Run start() const { return {engine_, report_, request(), method_.is_declared}; }

  RangeArguments range_;
  EngineArguments engine_;
  // A command that takes these two declares them among its own.
  SelectionArguments selection_;
  MethodArguments method_;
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
