#include <fmt/format.h>

#include "questions/list/list.hpp"
#include "questions/list/number_lines.hpp"
#include "questions/tally/tally.hpp"
#include "schedule/checkpoints/checkpoint.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve {
namespace {

using files::bytes_of;

// Version 1.0 of NumPy's format: a magic number, the length of the rest, and a padded dictionary.
std::string npy_header(u64 rows, u32 k) {
  constexpr char kLength = kNpyHeaderBytes - 10;
  const std::string shape = k == 1 ? fmt::format("({},)", rows) : fmt::format("({}, {})", rows, k);
  const std::string dictionary =
      fmt::format("{{'descr': '<u8', 'fortran_order': False, 'shape': {}, }}", shape);
  return std::string("\x93NUMPY\x01\0", 8) + kLength + '\0' +
         fmt::format("{:<{}}\n", dictionary, kLength - 1);
}

u32 bytes_for(u128 member, ListFormat format) {
  return format == ListFormat::kText ? static_cast<u32>(fmt::formatted_size("{}\n", member)) : 8;
}

std::string name_of_list(const std::string& options, ListFormat format, bool has_heading) {
  constexpr std::array kFormatNames{"text", "u64", "npy"};
  return fmt::format("list {} --format {}{}", options,
                     kFormatNames.at(static_cast<std::size_t>(format)),
                     has_heading ? " --header" : "");
}

// Writes the header and then the matches, and returns their number.
u64 write_rows(const Scheduler& scheduler, const Window& window, ListFormat format,
               const std::string& header, const files::ByteSink& sink) {
  const auto write = [&](const MatchUnit& unit) {
    if (unit.stretch.range.start == window.indices.start && !header.empty())
      unit.output(bytes_of(header));
    if (format != ListFormat::kText) return write_members<u64>(window, unit);
    NumberLines lines(window, unit.engine.threads);
    u64 written = 0;
    unit.matches.list(unit.stretch, {[&](std::span<const u64> indices) {
                        lines.write(indices, unit.output);
                        written += indices.size();
                      }});
    return written;
  };
  return run_list_phase(
      scheduler,
      name_of_list(window.name(), format, format == ListFormat::kText && !header.empty()), window,
      bytes_for(window.start_at(window.indices.stop), format), sink, write);
}

// The heading has a phase of its own, as there may be no window.
u64 write_wide_text(const Scheduler& scheduler, const Selection& selection, WideRange range,
                    const std::string& heading, const files::ByteSink& sink) {
  scheduler.name_job(name_of_list(selection.options(), ListFormat::kText, !heading.empty()), range);
  const auto write_heading = [&](const WorkUnit& unit) {
    if (!heading.empty()) unit.output(bytes_of(heading));
    return NoResult{};
  };
  scheduler.run(Phase<NoResult>{{.id = "heading", .output = {sink}, .share = 0},
                                [&](const Engine& /*engine*/, Range /*indices*/) {
                                  return Worker<NoResult>{write_heading};
                                }});
  u64 written = 0;
  for_each_window(scheduler, selection, range, [&](const Window& window) {
    written += write_rows(scheduler, window, ListFormat::kText, "", sink);
  });
  return written;
}

}  // namespace

// A number in a text is taken to be as short as the least member, or as one from a hundredth of the
// way along. Only the number of primes is more than a conjecture.
u64 least_list_bytes(const Selection& selection, WideRange range, const ListShape& shape) {
  if (shape.format != ListFormat::kText && !is_narrow(selection, range)) {
    throw RequestError(
        "the formats u64 and npy keep to 64 bits, and this list goes past 2^64-1\nUse --format "
        "text.");
  }
  const double bytes = estimate_over_windows(selection, range, [&](const Window& window) {
    const std::optional<WideRange> members = window.members();
    if (!members) return 0.0;
    const u128 least = std::max(members->start, selection.tuplet ? members->stop / 100 : 0);
    return expected_density(window) * (window.indices.width() - 1) * selection.size() *
           bytes_for(least, shape.format);
  });
  return static_cast<u64>(
      std::min((selection.is_primes() && range.narrow() ? 0.98 : 0.7) * bytes, 1e19));
}

u64 write_list(const Scheduler& scheduler, const Selection& selection, WideRange range,
               const ListShape& shape, const files::ByteSink& sink) {
  if (!is_narrow(selection, range))
    return write_wide_text(scheduler, selection, range, shape.heading, sink);
  const auto write = [&](const std::string& header) {
    return write_rows(scheduler, Window::of(selection, *range.narrow()), shape.format, header,
                      sink);
  };
  if (shape.format != ListFormat::kNpy) return write(shape.heading);

  // The header holds the count. A partial file gets it at the end.
  if (checkpoints::Checkpoint* const checkpoint = scheduler.checkpoint()) {
    const u64 written = write(npy_header(0, selection.size()));
    checkpoint->output()->write_at(0, bytes_of(npy_header(written, selection.size())));
    return written;
  }
  // Otherwise a first phase counts the range. That is quick beside the writing, and works for a
  // pipe.
  u64 promised = 0;
  scheduler.within_share(0.1, [&] { promised = count_matches(scheduler, selection, range); });
  const u64 written = write(npy_header(promised, selection.size()));
  if (written != promised)
    throw WrongResult(fmt::format("the list has {} rows, and its count was {}", written, promised));
  return written;
}

}  // namespace warpsieve
