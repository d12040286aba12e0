#include <fmt/format.h>

#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class SumCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"sum", "Add up the primes in a range, exactly", "2e6"};
  }

  ExitStatus run() override {
    Run run = start();
    const Range range = run.range(range_);
    const u128 sum = run.solver().sum(range, run.controls(range.width()));
    run.finish(fmt::format("{}{}\n", run.header({"sum"}), sum), json_of(range).exact("sum", sum));
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override { report_.declare_header(options); }
};

}  // namespace

std::unique_ptr<Command> make_sum_command() { return std::make_unique<SumCommand>(); }

}  // namespace warpsieve::cli
