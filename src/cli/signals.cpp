#include "cli/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <string_view>

#include "cli/output.hpp"
#include "cli/ranks.hpp"
#include "platform/files/output_file.hpp"

namespace warpsieve::cli {
namespace {

constexpr std::string_view kInterrupted = "warpsieve: interrupted before the result was complete\n";

// A handler may not save, so it wakes a thread that does.
std::atomic<bool> is_watched = false;
std::atomic<int> caught = 0;
std::array<int, 2> wake_pipe;

void wake_watcher() { [[maybe_unused]] const auto written = write(wake_pipe[1], "", 1); }

// The system frees the GPU's resources with the process, so only the terminal and a hidden
// file can need cleaning up.
[[noreturn]] void stop(int signal, std::string_view message) {
  erase_progress_line();
  files::remove_unfinished_output();
  if (is_follower()) message = {};
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(128 + signal);
}

void handle(int signal) {
  caught = signal;
  if (!is_watched) stop(signal, kInterrupted);
  wake_watcher();
}

void watch(const std::string& checkpoint, const std::function<bool()>& save) {
  for (char byte = 0; read(wake_pipe[0], &byte, 1) != 1;) {
  }
  if (caught == 0) return;
  std::string message(kInterrupted);
  try {
    if (save()) message += "Run the same command to resume from " + checkpoint + ".\n";
  } catch (const std::exception& error) {
    message += "The checkpoint keeps an earlier state: " + std::string(error.what()) + "\n";
  }
  stop(caught, message);
}

}  // namespace

void install_signal_handlers() {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) std::signal(signal, handle);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // the write then fails, and says why
  std::signal(SIGPIPE, SIG_DFL);  // a parent process may have left it ignored
}

SaveOnSignal::SaveOnSignal(std::string checkpoint, std::function<bool()> save) {
  if (pipe(wake_pipe.data()) != 0) files::throw_system_error("open", "a pipe");
  watcher_ = std::thread(watch, std::move(checkpoint), std::move(save));
  is_watched = true;
}

SaveOnSignal::~SaveOnSignal() {
  is_watched = false;
  wake_watcher();
  watcher_.join();
  for (const int end : wake_pipe) close(end);
}

}  // namespace warpsieve::cli
