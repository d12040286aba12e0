#include "questions/list/prime_list.hpp"

#include <algorithm>

#include "matches/density.hpp"
#include "matches/match_phase.hpp"
#include "matches/matches.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/windows.hpp"
#include "questions/list/number_lines.hpp"
#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve {
namespace {

using files::bytes_of;

// Version 1.0 of NumPy's format: a magic number, the length of the rest, and a padded dictionary.
std::string npy_header(u64 rows, u32 k) {
  constexpr char kLength = list_header_bytes(ListFormat::kNpy) - 10;
  const std::string shape = k == 1 ? fmt::format("({},)", rows) : fmt::format("({}, {})", rows, k);
  const std::string dictionary =
      fmt::format("{{'descr': '<u8', 'fortran_order': False, 'shape': {}, }}", shape);
  return std::string("\x93NUMPY\x01\0", 8) + kLength + '\0' +
         fmt::format("{:<{}}\n", dictionary, kLength - 1);
}

u32 bytes_for(u128 member, ListFormat format) {
  return format == ListFormat::kText ? static_cast<u32>(fmt::formatted_size("{}\n", member)) : 8;
}

std::string question_of(const ListShape& shape) {
  constexpr std::array kFormatNames{"text", "u64", "npy"};
  return fmt::format("list {} --format {}{}", shape.query.options(),
                     kFormatNames.at(static_cast<std::size_t>(shape.format)),
                     shape.heading.empty() ? "" : " --header");
}

// Writes the header and then the matches, and returns their number.
u64 write_rows(const Scheduler& scheduler, Range range, const ListShape& shape,
               const std::string& header, const files::ByteSink& sink) {
  const u32 k = shape.query.size();
  const patterns::MatchJob job{
      .id = question_of(shape),
      .query = shape.query,
      .range = range,
      .usage = {.lists = true},
      .output = {sink, members_per_number(shape.query, range) *
                           bytes_for(shape.query.numbers_of(range).stop, shape.format)}};

  return run_list_phases(scheduler, job, [&](const patterns::MatchUnit& unit) {
    const Range own = unit.work.indices;
    if (own.start == range.start && !header.empty()) unit.work.output(bytes_of(header));
    NumberLines lines(k, unit.engine.threads);
    u64 written = 0;
    unit.list_either(shape.query, [&](auto members) {
      shape.format == ListFormat::kText ? lines.write(members, unit.work.output)
                                        : unit.work.output(bytes_of(members));
      written += members.size() / k;
    });
    return written;
  });
}

// The heading has a phase of its own, as there may be no window.
u64 write_wide_text(const Scheduler& scheduler, WideRange range, const ListShape& shape,
                    const files::ByteSink& sink) {
  scheduler.name_job(question_of(shape), range);
  const auto write_heading = [&](const WorkUnit& unit) {
    if (!shape.heading.empty()) unit.output(bytes_of(shape.heading));
    return NoResult{};
  };
  scheduler.run(Phase<NoResult>{{.id = "heading", .output = {sink}, .share = 0},
                                [&](const Engine& /*engine*/, Range /*indices*/) {
                                  return Worker<NoResult>{write_heading};
                                }});

  u64 written = 0;
  patterns::for_each_window(scheduler, shape.query, range, [&](const Selection& own, Range window) {
    written += write_rows(scheduler, window, {own}, "", sink);
  });
  return written;
}

}  // namespace

u64 least_list_bytes(WideRange wide_range, const ListShape& shape) {
  const std::optional<Range> narrow = patterns::narrow_range(shape.query, wide_range);
  if (!narrow) {
    if (shape.format != ListFormat::kText)
      throw RequestError(
          "the formats u64 and npy keep to 64 bits, and this list goes past 2^64-1\nUse --format "
          "text.");
    const double matches =
        patterns::estimate_over_windows(shape.query, wide_range, patterns::expected_matches);
    return static_cast<u64>(
        std::min(0.7 * matches * bytes_for(wide_range.start, shape.format), 1e19));
  }

  const Range range = *narrow;
  const std::optional<WideRange> members = patterns::member_range(shape.query, range);
  if (!members) return 0;
  // A number in a text is taken to be as short as the least member, or as one from a hundredth of
  // the way along. Only the number of primes is more than a conjecture.
  const u32 each =
      bytes_for(shape.query.tuplet == 0 ? members->start : std::max(range.start, range.stop / 100),
                shape.format);
  const double trust = shape.query.is_primes() ? 0.98 : 0.7;
  return static_cast<u64>(
      std::min(trust * members_per_number(shape.query, range) * (range.width() - 1) * each, 1e19));
}

u64 write_list(const Scheduler& scheduler, WideRange wide_range, const ListShape& shape,
               const files::ByteSink& sink) {
  const std::optional<Range> narrow = patterns::narrow_range(shape.query, wide_range);
  if (!narrow) return write_wide_text(scheduler, wide_range, shape, sink);
  const Range range = *narrow;
  if (shape.format != ListFormat::kNpy)
    return write_rows(scheduler, range, shape, shape.heading, sink);

  // The header holds the count. A partial file gets it at the end.
  if (checkpoints::Checkpoint* const checkpoint = scheduler.checkpoint()) {
    const u64 written =
        write_rows(scheduler, range, shape, npy_header(0, shape.query.size()), sink);
    checkpoint->output()->write_at(0, bytes_of(npy_header(written, shape.query.size())));
    return written;
  }

  // Otherwise a first phase counts the range. That is quick beside the writing, and works for a
  // pipe.
  u64 promised = 0;
  scheduler.within_share(0.1, [&] { promised = count_matches(scheduler, shape.query, range); });
  const u64 written =
      write_rows(scheduler, range, shape, npy_header(promised, shape.query.size()), sink);
  if (written != promised)
    throw WrongResult(fmt::format("the list has {} rows, and its count was {}", written, promised));
  return written;
}

}  // namespace warpsieve
