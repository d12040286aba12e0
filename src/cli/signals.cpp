#include "cli/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <string_view>

#include "cli/progress.hpp"
#include "files/output_file.hpp"

namespace warpsieve::cli {
namespace {

// The system frees the GPU's resources with the process, so only the terminal and a hidden
// file can need cleaning up.
void stop_on_signal(int signal) {
  constexpr std::string_view kMessage = "warpsieve: interrupted before the result was complete\n";
  erase_progress_line();
  files::remove_unfinished_output();
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(128 + signal);
}

}  // namespace

void install_signal_handlers() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, stop_on_signal);
  std::signal(SIGXFSZ, SIG_IGN);  // the write then fails, and says why
  std::signal(SIGPIPE, SIG_DFL);  // a parent process may have left it ignored
}

}  // namespace warpsieve::cli
