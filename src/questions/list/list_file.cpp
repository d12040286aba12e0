#include <fmt/compile.h>
#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "matches/windows.hpp"
#include "platform/ordered_output.hpp"
#include "questions/list/list.hpp"
#include "questions/tally/tally.hpp"
#include "schedule/checkpoints/checkpoint.hpp"
#include "sieve/wrong_result.hpp"

namespace warpsieve {
namespace {

using files::bytes_of;

constexpr u64 kMostPerPiece = 60'000;    // whose text fits the L2 cache
constexpr u64 kMostCharactersEach = 24;  // of 64 bits; a wide number counts as two

constexpr auto kFourDigits = [] {
  std::array<std::array<char, 4>, 10'000> table{};
  for (u32 value = 0; value < table.size(); ++value) {
    for (u32 place = 4, rest = value; place-- != 0; rest /= 10) {
      table[value][place] = static_cast<char>('0' + rest % 10);
    }
  }
  return table;
}();

// Neighbouring numbers share all but their last four digits, so those are all that is worked out.
template <class Number>
class DigitWriter {
 public:
  // It may write as many characters as the longest number has, however short the number.
  char* write(Number number, char* out) {
    if (number - base_ >= 10'000 || number < base_) {
      if (number < 10'000) return std::to_chars(out, out + 4, static_cast<u32>(number)).ptr;
      base_ = round_down(number, 10'000U);
      length_ = fmt::format_to(prefix_.data(), FMT_COMPILE("{}"), number / 10'000) - prefix_.data();
    }
    std::memcpy(out, prefix_.data(), prefix_.size());
    std::memcpy(out + length_, kFourDigits[number - base_].data(), 4);
    return out + length_ + 4;
  }

 private:
  Number base_ = 10'000;
  std::array<char, sizeof(Number) == sizeof(u64) ? 16 : 35> prefix_{'1'};
  std::ptrdiff_t length_ = 1;
};

char* write_indices(const MemberTable& /*members*/, std::span<const u64> indices, char* out) {
  DigitWriter<u64> digits;
  for (const u64 index : indices) {
    out = digits.write(index, out);
    *out++ = '\n';
  }
  return out;
}

template <class Number>
char* write_matches(const MemberTable& members, std::span<const u64> indices, char* out) {
  std::array<DigitWriter<Number>, kMostMembers> writers;
  const bool has_several = members.size() > 1;
  for (const u64 index : indices) {
    if (has_several) *out++ = '(';
    DigitWriter<Number>* digits = writers.data();
    members.for_each<Number>(
        index, [&](Number member) { out = std::copy_n(", ", 2, digits++->write(member, out)); });
    out -= 2;
    if (has_several) *out++ = ')';
    *out++ = '\n';
  }
  return out;
}

// Writes matches as decimal lines, such as "11", or "(11, 13)" if they have several members.
class NumberLines {
 public:
  NumberLines(const Window& window, u32 threads)
      : members_(window),
        write_lines_(window.has_members_as_indices() ? write_indices
                     : window.origin                 ? write_matches<u128>
                                                     : write_matches<u64>),
        most_in_piece_(kMostPerPiece / members_.size() / (window.origin ? 2 : 1)),
        threads_(threads),
        text_(threads, (kMostPerPiece + 2) * kMostCharactersEach) {}

  void write(std::span<const u64> indices, const files::ByteSink& sink) {
    // Every thread gets the same number of pieces.
    const u64 pieces = round_up(indices.size() / most_in_piece_ + 1, threads_);
    const u64 size = std::max(most_in_piece_ / 10, divide_up(indices.size(), pieces));
    const auto make = [&](u64 piece, u8* room) {
      const auto own = indices.subspan(piece * size, std::min(size, indices.size() - piece * size));
      return reinterpret_cast<u8*>(write_lines_(members_, own, reinterpret_cast<char*>(room)));
    };
    text_.write(divide_up(indices.size(), size), make, sink);
  }

 private:
  MemberTable members_;
  char* (*write_lines_)(const MemberTable&, std::span<const u64> indices, char* out);
  u64 most_in_piece_;
  u32 threads_;
  OrderedOutput text_;
};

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
