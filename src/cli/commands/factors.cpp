#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "cli/output.hpp"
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
    if (report_.json)
      throw RequestError("factors prints only GNU factor's lines; leave out --json");
    Run run = start();
    const Range range = run.range(range_);
    if (range_.bounds.size() == 1 && !range_.distance) point_to_factor(range.stop);
    run.solver().write_factors(run.request(range), destination_of(output_));
    run.finish();
    return ExitStatus::kDone;
  }

 private:
  void declare_own(Options& options) override { output_.declare(options); }

  void point_to_factor(u64 stop) const {
    constexpr u64 kLinesOnScreen = 20;
    if (report_.quiet || output_.path || isatty(STDERR_FILENO) == 0) return;
    print_error(fmt::format(
        "this factors every number from 0 to {0}; for that one alone, run 'warpsieve factor {0}'",
        stop));
    // Otherwise the note would scroll away unread.
    if (stop > kLinesOnScreen && isatty(STDOUT_FILENO) != 0)
      std::this_thread::sleep_for(std::chrono::seconds(2));
  }

  FileArguments output_ = output_arguments();
};

}  // namespace

std::unique_ptr<Command> make_factors_command() { return std::make_unique<FactorsCommand>(); }

}  // namespace warpsieve::cli
