#include "cli/timed_engine.hpp"

#include <fmt/core.h>

#include "cli/output.hpp"

namespace warpsieve::cli {

void TimedEngine::report(const ReportArguments& wishes, std::string_view text,
                         JsonObject json) const {
  const double startup = selected_.startup_seconds;
  const double seconds = stopwatch_.seconds() - startup;
  json.text("engine", engine().name()).text("kernel", engine().kernel());
  json.seconds("seconds", seconds).seconds("startup_seconds", startup);
  print_result(wishes.json ? json.line() : text);
  if (!wishes.time) return;
  print_note(
      fmt::format("{:.4f} s on {}{}\n", seconds, describe(engine()),
                  startup > 0 ? fmt::format(", after {:.3f} s to start CUDA", startup) : ""));
}

std::string describe(const Engine& engine) {
  return fmt::format("{} ({})", engine.name(), engine.kernel());
}

}  // namespace warpsieve::cli
