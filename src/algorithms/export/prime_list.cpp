#include "algorithms/export/prime_list.hpp"

#include <fmt/core.h>

#include <memory>

#include "algorithms/export/number_lines.hpp"
#include "algorithms/patterns/tuplets.hpp"
#include "math/factor_line.hpp"
#include "schedule/checkpoints/checkpoint.hpp"

namespace warpsieve {
namespace {

using files::bytes_of;

// Version 1.0 of NumPy's format: a magic number, the length of the rest, and a padded dictionary.
std::string npy_header(u64 rows, u32 k) {
  constexpr char kLength = 118;  // so that the numbers start at byte 128
  static_assert(10 + kLength <= checkpoints::PartialOutput::kHeaderRoom);
  const std::string shape = k == 1 ? fmt::format("({},)", rows) : fmt::format("({}, {})", rows, k);
  const std::string dictionary =
      fmt::format("{{'descr': '<u8', 'fortran_order': False, 'shape': {}, }}", shape);
  return std::string("\x93NUMPY\x01\0", 8) + kLength + '\0' +
         fmt::format("{:<{}}\n", dictionary, kLength - 1);
}

u32 bytes_for(u64 member, ListFormat format) {
  return format == ListFormat::kText ? factors::decimal_length(member) + 1 : 8;
}

// Writes a share's tuplets, and returns their number. The first share also writes the header.
struct ListWriter {
  Range job;
  u32 k;
  ListFormat format;
  std::string header;

  u64 operator()(Engine& engine, const Job& share, const files::ByteSink& output) const {
    if (share.range.start == job.start && !header.empty()) output(bytes_of(header));
    NumberLines lines(k, engine.threads(), [&](std::string_view text) { output(bytes_of(text)); });
    u64 written = 0;
    list_share(engine, share, job, k, [&](std::span<const u64> members) {
      format == ListFormat::kText ? lines.write(members) : output(bytes_of(members));
      written += members.size() / k;
    });
    return written;
  }
};

}  // namespace

u64 least_list_bytes(Range range, u32 k, ListFormat format) {
  // A text line is taken to be as short as the first, or as one from a hundredth of the way along.
  const u32 each = bytes_for(std::max(range.start, range.stop / 100), format);
  return static_cast<u64>(
      std::min(0.98 * members_per_number(range, k) * (range.width() - 1) * each, 1e19));
}

u64 write_list(const Crew& crew, const Job& job, u32 k, ListFormat format,
               const files::ByteSink& sink) {
  constexpr std::array kFormatNames{"text", "u64", "npy"};
  crew.first().require_covered(job.range);  // before a header reaches a pipe
  const Task task{.question = fmt::format("list --tuplet {} --format {}", k,
                                          kFormatNames.at(static_cast<std::size_t>(format))),
                  .output = sink,
                  .output_bytes_per_number =
                      members_per_number(job.range, k) * bytes_for(job.range.stop, format)};
  if (format != ListFormat::kNpy) return add_up(crew, job, task, ListWriter{job.range, k, format});

  // The header needs the count. A draft gets it at the end. Else the range is counted first, which
  // is quick beside the writing, and works for a pipe.
  const u64 promised = crew.checkpoint != nullptr ? 0 : count_tuplets(crew, job, k);
  const u64 written =
      add_up(crew, job, task, ListWriter{job.range, k, format, npy_header(promised, k)});
  if (crew.checkpoint != nullptr) {
    crew.checkpoint->draft()->write_at(0, bytes_of(npy_header(written, k)));
  } else if (written != promised) {
    throw WrongResult(fmt::format("the list has {} rows, and its count was {}", written, promised));
  }
  return written;
}

}  // namespace warpsieve
