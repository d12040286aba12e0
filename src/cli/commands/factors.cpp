#include "algorithms/factors/factors.hpp"
#include "cli/output.hpp"
#include "cli/range_command.hpp"

namespace warpsieve::cli {
namespace {

class FactorsCommand final : public RangeCommand {
 public:
  CommandText text() const override {
    return {"factors", "Factor every number in a range, as GNU factor prints them",
            "1e15 --dist 10"};
  }

  ExitStatus run() override {
    if (engine_.table) throw RequestError("a table holds no factors; leave out --table");
    if (report_.json)
      throw RequestError("factors prints only GNU factor's lines; leave out --json");
    Run run = start(Need::kCount, nanoseconds_to_factor(range()));
    write_factors(run.crew(), run.job(), print_result);
    run.finish();
    return ExitStatus::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> make_factors_command() { return std::make_unique<FactorsCommand>(); }

}  // namespace warpsieve::cli
