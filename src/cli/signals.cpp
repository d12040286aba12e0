#include "cli/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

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
sem_t wake_watcher;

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
  sem_post(&wake_watcher);
}

void watch(const std::string& checkpoint, const std::function<bool()>& save) {
  while (sem_wait(&wake_watcher) != 0) {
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
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) std::signal(signal, handle);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // the write then fails, and says why
  std::signal(SIGPIPE, SIG_DFL);  // a parent process may have left it ignored
}

SaveOnSignal::SaveOnSignal(std::string checkpoint, std::function<bool()> save) {
  sem_init(&wake_watcher, 0, 0);
  watcher_ = std::thread(watch, std::move(checkpoint), std::move(save));
  is_watched = true;
}

SaveOnSignal::~SaveOnSignal() {
  is_watched = false;
  sem_post(&wake_watcher);
  watcher_.join();
}

}  // namespace warpsieve::cli
