#include "cli/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <string_view>

#include "cli/progress.hpp"

namespace warpsieve::cli {
namespace {

// The system frees the GPU's resources with the process, so only the terminal needs cleaning up.
void stop_on_signal(int signal) {
  constexpr std::string_view kMessage = "warpsieve: interrupted before there was a result\n";
  erase_progress_line();
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(128 + signal);
}

}  // namespace

void install_signal_handlers() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, stop_on_signal);
  std::signal(SIGPIPE, SIG_DFL);  // a parent process may have left it ignored
}

}  // namespace warpsieve::cli
