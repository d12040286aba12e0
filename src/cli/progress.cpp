#include "cli/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <string>
#include <string_view>

#include "cli/output.hpp"

namespace warpsieve::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";
constexpr double kSecondsBetweenDrawings = 0.1;
constexpr std::size_t kBarWidth = 20;

std::atomic<bool> line_is_shown = false;

std::string in_plain_units(double seconds) {
  constexpr double kMinute = 60;
  constexpr double kHour = 60 * kMinute;
  constexpr double kDay = 24 * kHour;
  if (seconds < 2 * kMinute) return fmt::format("{:.0f} s", seconds);
  if (seconds < 2 * kHour) return fmt::format("{:.0f} min", seconds / kMinute);
  if (seconds < 2 * kDay) return fmt::format("{:.1f} h", seconds / kHour);
  return fmt::format("{:.0f} days", seconds / kDay);
}

}  // namespace

ProgressBar::ProgressBar(Range job, bool quiet)
    : job_(job), enabled_(!quiet && isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() { erase_progress_line(); }

void ProgressBar::advance(Range done) {
  const double elapsed = stopwatch_.seconds();
  if (!first_number_) first_number_ = std::clamp(done.start, job_.start, job_.stop);
  if (!enabled_ || elapsed < next_drawing_) return;
  next_drawing_ = elapsed + kSecondsBetweenDrawings;

  const u64 reached = std::clamp(done.stop, *first_number_, job_.stop);
  const double share = Range{job_.start, reached}.width() / job_.width();
  const double rate = Range{*first_number_, reached}.width() / elapsed;
  const std::string bar(static_cast<std::size_t>(share * kBarWidth), '#');
  line_is_shown = true;
  print_note(fmt::format("{}[{:<{}}] {:.1f}%  {:.2e} numbers/s  {} left", kEraseLine, bar,
                         kBarWidth, 100 * share, rate,
                         in_plain_units(static_cast<double>(job_.stop - reached) / rate)));
}

void make_way_for_results() {
  static const bool to_terminal = isatty(STDOUT_FILENO) != 0;
  if (to_terminal) erase_progress_line();
}

void erase_progress_line() {
  if (!line_is_shown.exchange(false)) return;
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kEraseLine.data(), kEraseLine.size());
}

}  // namespace warpsieve::cli
