#include <fmt/format.h>

#include "algorithms/counting/running_counts.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class SumCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"sum", "Add up the primes in a range, exactly", "2e6"};
  }

  ExitStatus run() override {
    Run run = start(Need::kBits, kNanosecondsToVisit);
    const std::string sum = fmt::to_string(sum_primes(run.crew(), run.job()));
    run.finish(sum + "\n", run.json().text("sum", sum));
    return ExitStatus::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> make_sum_command() { return std::make_unique<SumCommand>(); }

}  // namespace warpsieve::cli
