#include <fmt/compile.h>
#include <fmt/format.h>

#include <charconv>
#include <cstring>

#include "matches/windows.hpp"
#include "platform/ordered_output.hpp"
#include "questions/big/searches.hpp"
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

// Writes matches as decimal lines: "11", "(11, 13)" for several members, or in CSV "11,11,13". A
// b-file's line is its n, which is numbered later.
class NumberLines {
 public:
  NumberLines(const Window& window, RowFormat format, u32 threads)
      : window_(window),
        members_(window),
        write_lines_(window.has_members_as_indices() ? &NumberLines::write_indices
                     : window.origin                 ? writer_for<u128>(format)
                                                     : writer_for<u64>(format)),
        most_in_piece_(kMostPerPiece / (members_.size() + (has_n(format) ? 1 : 0)) /
                       (window.origin ? 2 : 1)),
        threads_(threads),
        text_(threads, (kMostPerPiece + 2) * kMostCharactersEach) {}

  void write(std::span<const u64> indices, const files::ByteSink& sink) {
    // Every thread gets the same number of pieces.
    const u64 pieces = round_up(indices.size() / most_in_piece_ + 1, threads_);
    const u64 size = std::max<u64>(most_in_piece_ / 10, divide_up(indices.size(), pieces));
    const auto make = [&](u64 piece, u8* room) {
      const auto own = indices.subspan(piece * size, std::min(size, indices.size() - piece * size));
      return reinterpret_cast<u8*>((this->*write_lines_)(own, reinterpret_cast<char*>(room)));
    };
    text_.write(divide_up(indices.size(), size), make, sink);
  }

 private:
  using Writer = char* (NumberLines::*)(std::span<const u64> indices, char* out) const;

  bool has_n(RowFormat format) const {
    return format == RowFormat::kCsv && window_.selection.tuplet != 1U;
  }

  template <class Number>
  Writer writer_for(RowFormat format) const {
    return format == RowFormat::kBFile ? &NumberLines::write_columns<Number, false>
           : has_n(format)             ? &NumberLines::write_columns<Number, true>
                                       : &NumberLines::write_tuples<Number>;
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it is one of the Writers
  char* write_indices(std::span<const u64> indices, char* out) const {
    DigitWriter<u64> digits;
    for (const u64 index : indices) {
      out = digits.write(index, out);
      *out++ = '\n';
    }
    return out;
  }

  template <class Number>
  char* write_tuples(std::span<const u64> indices, char* out) const {
    std::array<DigitWriter<Number>, kMostMembers> writers;
    const bool has_several = members_.size() > 1;
    for (const u64 index : indices) {
      if (has_several) *out++ = '(';
      DigitWriter<Number>* digits = writers.data();
      members_.for_each<Number>(
          index, [&](Number member) { out = std::copy_n(", ", 2, digits++->write(member, out)); });
      out -= 2;
      if (has_several) *out++ = ')';
      *out++ = '\n';
    }
    return out;
  }

  template <class Number, bool HasMembers>
  char* write_columns(std::span<const u64> indices, char* out) const {
    std::array<DigitWriter<Number>, kMostMembers + 1> writers;
    for (const u64 index : indices) {
      DigitWriter<Number>* digits = writers.data();
      const auto put = [&](Number number) {
        out = digits++->write(number, out);
        *out++ = ',';
      };
      put(static_cast<Number>(window_.start_at(index)));
      if constexpr (HasMembers) members_.for_each<Number>(index, put);
      out[-1] = '\n';
    }
    return out;
  }

  const Window& window_;
  MemberTable members_;
  Writer write_lines_;
  u64 most_in_piece_;
  u32 threads_;
  OrderedOutput text_;
};

u32 bytes_for(u128 member, RowFormat format) {
  return is_binary(format) ? 8 : static_cast<u32>(fmt::formatted_size("{}\n", member));
}

[[noreturn]] void refuse_as_too_wide() {
  throw RequestError(
      "the formats u64 and npy keep to 64 bits, and this list goes past 2^64-1\nUse --format "
      "text.");
}

std::string name_of_list(const std::string& options, const ListShape& shape) {
  return fmt::format("list {} --format {}{}{}", options, name_of(shape.format),
                     shape.format == RowFormat::kText && shape.has_header ? " --header" : "",
                     shape.first ? fmt::format(" --first {}", shape.first->matches) : "");
}

std::string header_line(const Selection& selection, const ListShape& shape) {
  if (shape.format != RowFormat::kCsv)
    return !shape.has_header ? "" : selection.size() == 1 ? "prime\n" : "tuplet\n";
  if (selection.tuplet == 1U) return "prime\n";
  std::string names = "n";
  for (u32 member = 1; member <= selection.size(); ++member) names += fmt::format(",p{}", member);
  return names + "\n";
}

// Writes the heading and then the matches, and returns their number.
u64 write_rows(const Scheduler& scheduler, const Window& window, const ListShape& shape,
               const std::string& heading, const files::ByteSink& sink) {
  const auto write = [&](const MatchUnit& unit) {
    if (unit.stretch.range.start == window.indices.start && !heading.empty())
      unit.output(bytes_of(heading));
    if (is_binary(shape.format)) return write_members<u64>(window, unit);
    NumberLines lines(window, shape.format, unit.engine.threads);
    u64 written = 0;
    unit.matches.list(unit.stretch, {[&](std::span<const u64> indices) {
                        lines.write(indices, unit.output);
                        written += indices.size();
                      }});
    return written;
  };
  return run_list_phase(scheduler, name_of_list(window.name(), shape), window,
                        bytes_for(window.start_at(window.indices.stop), shape.format), sink, write);
}

// Writes the heading, and returns the sink for the rows.
files::ByteSink start_rows(const Scheduler& scheduler, const ListShape& shape, u32 members,
                           const std::string& heading, const files::ByteSink& sink) {
  write_heading(scheduler, heading, sink);
  return finishing_rows(scheduler,
                        {.most = shape.first ? std::optional(shape.first->matches) : std::nullopt,
                         .row_bytes = is_binary(shape.format) ? sizeof(u64) * members : 0,
                         .is_numbered = shape.format == RowFormat::kBFile,
                         .heading_bytes = heading.size()},
                        sink);
}

u64 write_under_heading(const Scheduler& scheduler, const Selection& selection, WideRange range,
                        const ListShape& shape, const std::string& heading,
                        const files::ByteSink& sink) {
  if (is_narrow(selection, range) && !shape.first && shape.format != RowFormat::kBFile)
    return write_rows(scheduler, Window::of(selection, *range.narrow()), shape, heading, sink);
  scheduler.name_job(name_of_list(selection.options(), shape), range);
  const files::ByteSink rows = start_rows(scheduler, shape, selection.size(), heading, sink);
  return list_windows(scheduler, selection, range, shape.first, [&](const Window& window) {
    if (window.origin && is_binary(shape.format)) refuse_as_too_wide();
    return write_rows(scheduler, window, {shape.format}, "", rows);
  });
}

u64 count_rows_ahead(const Scheduler& scheduler, const Selection& selection, WideRange range,
                     const std::optional<First>& first) {
  if (!first) return static_cast<u64>(count_matches(scheduler, selection, range));
  return list_windows(scheduler, selection, range, first, [&](const Window& window) {
    if (window.origin) refuse_as_too_wide();
    return static_cast<u64>(count_matches(scheduler, window.selection, window.indices));
  });
}

}  // namespace

// A number in a text is taken to be as short as the least member, or as one from a hundredth of the
// way along. Only the number of primes is more than a conjecture.
u64 least_list_bytes(const Selection& selection, WideRange range, const ListShape& shape) {
  if (is_binary(shape.format) && !shape.first && !is_narrow(selection, range)) refuse_as_too_wide();
  if (selection.is_filtered()) return 0;
  const u32 columns = shape.format == RowFormat::kBFile ? 1 : selection.size();
  const double bytes = estimate_over_windows(selection, range, [&](const Window& window) {
    const std::optional<WideRange> members = window.members();
    if (!members) return 0.0;
    const u128 least = std::max(members->start, selection.tuplet ? members->stop / 100 : 0);
    const bool has_members = shape.format != RowFormat::kBFile || selection.tuplet;
    return expected_density(window) * (window.indices.width() - 1) * columns *
           bytes_for(has_members ? least : window.start_at(0), shape.format);
  });
  const double most =
      shape.first ? 2.0 * columns * static_cast<double>(shape.first->matches) : 1e19;
  return static_cast<u64>(
      std::min({(selection.is_primes() && range.narrow() ? 0.98 : 0.7) * bytes, most, 1e19}));
}

u64 write_list(const Scheduler& scheduler, const Selection& selection, WideRange range,
               const ListShape& shape, const files::ByteSink& sink) {
  const auto write = [&](const std::string& heading) {
    return write_under_heading(scheduler, selection, range, shape, heading, sink);
  };
  if (shape.format != RowFormat::kNpy) return write(header_line(selection, shape));

  // The header holds the count. A partial file gets it at the end.
  if (checkpoints::Checkpoint* const checkpoint = scheduler.checkpoint()) {
    const u64 written = write(npy_header(0, selection.size()));
    checkpoint->output()->write_at(0, bytes_of(npy_header(written, selection.size())));
    return written;
  }
  // Otherwise a first phase counts the range. That is quick beside the writing, and works for a
  // pipe.
  u64 promised = 0;
  scheduler.within_share(
      0.1, [&] { promised = count_rows_ahead(scheduler, selection, range, shape.first); });
  const u64 written = write(npy_header(promised, selection.size()));
  if (written != promised)
    throw WrongResult(fmt::format("the list has {} rows, and its count was {}", written, promised));
  return written;
}

u64 write_big_list(const Scheduler& scheduler, const big::Walk& walk, Range offsets,
                   const ListShape& shape, const files::ByteSink& sink) {
  if (is_binary(shape.format)) refuse_as_too_wide();
  scheduler.name_job(name_of_list(walk.name(), shape), offsets);
  const files::ByteSink rows = start_rows(scheduler, shape, 1, header_line({}, shape), sink);
  return big::list_primes(scheduler, walk, offsets,
                          shape.first ? std::optional(shape.first->matches) : std::nullopt,
                          [&](const Big& prime) { rows(bytes_of(prime.get_str() + "\n")); });
}

}  // namespace warpsieve
