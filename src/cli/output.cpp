#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <system_error>

#include "cli/ranks.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr auto kFirstDrawing = 500ms;
constexpr auto kBetweenDrawings = 100ms;
constexpr std::size_t kBarWidth = 20;

constexpr double kMinute = 60;
constexpr double kHour = 60 * kMinute;
constexpr double kDay = 24 * kHour;
constexpr double kYear = 365.25 * kDay;

// By then, a job's start no longer distorts its rate much.
constexpr double kSecondsBeforeWarning = 2;

std::mutex terminal;
std::atomic<bool> line_is_shown = false;

std::string in_plain_units(double seconds) {
  if (seconds < 2 * kMinute) return fmt::format("{:.0f} s", seconds);
  if (seconds < 2 * kHour) return fmt::format("{:.0f} min", seconds / kMinute);
  if (seconds < 2 * kDay) return fmt::format("{:.1f} h", seconds / kHour);
  if (seconds < 2 * kYear) return fmt::format("{:.0f} days", seconds / kDay);
  return fmt::format("{:.0f} years", seconds / kYear);
}

void write_to_terminal(std::string_view text) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
}

// Erases the progress line if `descriptor` is a terminal, and keeps it away while the lock is held.
std::unique_lock<std::mutex> make_way_for(int descriptor) {
  static const bool output_is_terminal = isatty(STDOUT_FILENO) != 0;
  if (descriptor == STDOUT_FILENO && !output_is_terminal) return {};
  std::unique_lock lock(terminal);
  erase_progress_line();
  return lock;
}

}  // namespace

void print_result(std::string_view text) {
  if (is_follower()) return;
  const auto lock = make_way_for(STDOUT_FILENO);
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw MachineError("cannot write to standard output: " +
                       std::generic_category().message(errno));
  }
}

void print_note(std::string_view text) noexcept {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_error(std::string_view message) noexcept {
  const auto lock = make_way_for(STDERR_FILENO);
  print_note("warpsieve: ");
  print_note(message);
  print_note("\n");
}

ProgressBar::ProgressBar(double numbers, bool quiet) : numbers_(numbers), may_warn_(!quiet) {
  if (quiet || isatty(STDERR_FILENO) == 0) return;
  try {
    drawer_ = std::jthread([this](const std::stop_token& stop) { keep_drawing(stop); });
  } catch (const std::system_error&) {
    // The system has no thread to spare, and the job can do without a bar.
  }
}

ProgressBar::~ProgressBar() {
  drawer_ = {};
  erase_progress_line();
}

void ProgressBar::advance(Progress progress, bool is_sieving) {
  std::unique_lock lock(mutex_);
  if (!is_sieving) numbers_ = 0;
  if (progress.done == progress_.done) return;
  progress_ = progress;
  const double elapsed = stopwatch_.seconds();
  const double rate = share_per_second_ = (progress.done - progress.resumed) / elapsed;
  lock.unlock();

  if (!may_warn_ || elapsed < kSecondsBeforeWarning || rate <= 0) return;
  const double seconds_left = (1 - progress.done) / rate;
  if (seconds_left < kHour) return;
  may_warn_ = false;
  print_error(fmt::format("this job will take about {}", in_plain_units(seconds_left)));
}

std::string ProgressBar::line() const {
  const std::string bar(static_cast<std::size_t>(progress_.done * kBarWidth), '#');
  const std::string head = fmt::format("[{:<{}}] {:.1f}%", bar, kBarWidth, 100 * progress_.done);
  if (share_per_second_ <= 0)
    return fmt::format("{}  starting, {:.0f} s", head, stopwatch_.seconds());
  const std::string rate =
      numbers_ > 0 ? fmt::format("  {:.2e} numbers/s", share_per_second_ * numbers_) : "";
  return fmt::format("{}{}  {} left", head, rate,
                     in_plain_units((1 - progress_.done) / share_per_second_));
}

void ProgressBar::keep_drawing(const std::stop_token& stop) {
  std::condition_variable_any never;
  for (auto pause = kFirstDrawing;; pause = kBetweenDrawings) {
    std::unique_lock lock(mutex_);
    never.wait_for(lock, stop, pause, [] { return false; });
    if (stop.stop_requested()) return;
    const std::string text = std::string(kEraseLine) + line();
    lock.unlock();

    const std::lock_guard drawing(terminal);
    line_is_shown = true;
    write_to_terminal(text);
  }
}

void erase_progress_line() {
  if (line_is_shown.exchange(false)) write_to_terminal(kEraseLine);
}

}  // namespace warpsieve::cli
