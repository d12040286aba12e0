#include <fmt/core.h>

#include "cli/progress.hpp"
#include "cli/timed_engine.hpp"

namespace warpsieve::cli {
namespace {

class CountCommand : public Command {
 public:
  CommandText text() const override {
    return {"count", "Count the primes in a range", "1e15 --dist 1e9"};
  }

  void declare(Options& options) override {
    range_.declare(options);
    engine_.declare(options);
    report_.declare(options);
  }

  ExitStatus run() override {
    const Range range = range_.range();
    const TimedEngine timed(engine_.options(), range);
    const u64 count =
        count_primes(timed.engine(), range, ProgressBar(range, report_.quiet).callback());
    timed.report(
        report_, fmt::format("{}\n", count),
        JsonObject().exact("start", range.start).exact("stop", range.stop).exact("count", count));
    return ExitStatus::kDone;
  }

 protected:
  ReportArguments& report() { return report_; }

 private:
  RangeArguments range_;
  EngineArguments engine_;
  ReportArguments report_;
};

// Counting, as primesieve spells it.
class BareCommand final : public CountCommand {
 public:
  CommandText text() const override {
    return {"", "A prime sieve for the GPU and the CPU. With no command, it counts primes.",
            "0 1e8"};
  }

  void declare(Options& options) override {
    CountCommand::declare(options);
    options.push_back({"-c,--count", "", "Count the primes (the default)", &count_});
    options.push_back({"--no-status", "", "The same as --quiet", &report().quiet});
  }

 private:
  bool count_ = false;
};

}  // namespace

std::unique_ptr<Command> make_count_command() { return std::make_unique<CountCommand>(); }
std::unique_ptr<Command> make_bare_command() { return std::make_unique<BareCommand>(); }

}  // namespace warpsieve::cli
