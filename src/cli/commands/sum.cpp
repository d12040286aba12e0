#include <fmt/format.h>

#include "cli/pattern_arguments.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class SumCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"sum", "Add up the primes in a range, exactly", "2e6"};
  }

  ExitStatus run() override {
    const PatternQuery query = patterns_.query();
    Run run = start();
    const WideRange range = run.wide_range(range_, query);
    const std::string sum =
        run.solver().sum_wide(range, query, run.controls(range.width())).decimal();
    run.finish(fmt::format("{}{}\n", run.header({"sum"}), sum),
               patterns_.described(json_of(range)).text("sum", sum));
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override {
    patterns_.declare(options);
    report_.declare_header(options);
  }

  PatternArguments patterns_;
};

}  // namespace

std::unique_ptr<Command> make_sum_command() { return std::make_unique<SumCommand>(); }

}  // namespace warpsieve::cli
