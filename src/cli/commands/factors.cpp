#include "cli/range_command.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

class FactorsCommand final : public LongCommand {
 public:
  CommandText text() const override {
    return {"factors", "Factor every number in a range, as GNU factor prints them",
            "1e15 --dist 10"};
  }

  ExitStatus run() override {
    if (engine_.table) throw RequestError("a table holds no factors; leave out --table");
    if (report_.json)
      throw RequestError("factors prints only GNU factor's lines; leave out --json");
    Run run = start();
    const Range range = run.range(range_);
    run.solver().write_factors(range, destination_of(output_), run.controls(range.width()));
    run.finish();
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override { output_.declare(options); }

  FileArguments output_ = output_arguments();
};

}  // namespace

std::unique_ptr<Command> make_factors_command() { return std::make_unique<FactorsCommand>(); }

}  // namespace warpsieve::cli
