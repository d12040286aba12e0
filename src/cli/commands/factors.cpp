#include "cli/output.hpp"
#include "cli/range_command.hpp"
#include "warpsieve/errors.hpp"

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
    // High numbers are slow to split in a narrow range, and pay for many primes in a wide one.
    const double nanoseconds_per_number = range().stop < u64{1} << 52 ? 200 : 5000;
    Run run = start(Need::kCount, nanoseconds_per_number);
    run.engine().factor(run.range(), print_result, run.job().progress);
    run.finish();
    return ExitStatus::kDone;
  }
};

}  // namespace

std::unique_ptr<Command> make_factors_command() { return std::make_unique<FactorsCommand>(); }

}  // namespace warpsieve::cli
