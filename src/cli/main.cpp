#include <thread>

#include "cli/command_line.hpp"
#include "cli/output.hpp"
#include "cli/ranks.hpp"
#include "cli/signals.hpp"
#include "schedule/follower.hpp"

namespace warpsieve::cli {
namespace {

int fail(const Failure& failure) {
  if (is_helper()) {
    // The leader prints it once, saves its checkpoint, and ends us all. It may be too busy.
    report_failure(*cluster(), failure);
    std::this_thread::sleep_for(std::chrono::minutes(1));
  }
  print_error(failure.message);
  if (cluster() != nullptr) cluster()->abort(failure.status());
  return failure.status();
}

int run(const std::vector<std::string>& arguments) {
  ExitStatus status = ExitStatus::kDone;
  try {
    install_signal_handlers();
    join_other_ranks();
    status = run_command_line(arguments);
  } catch (const Dismissed&) {
    // The leader has the result.
  } catch (...) {
    return fail(Failure::of(std::current_exception()));
  }
  if (cluster() != nullptr) cluster()->finish();
  return static_cast<int>(status);
}

}  // namespace
}  // namespace warpsieve::cli

int main(int argc, char** argv) { return warpsieve::cli::run({argv + 1, argv + argc}); }
