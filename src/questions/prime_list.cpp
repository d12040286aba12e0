#include "questions/prime_list.hpp"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

#include "factors/line.hpp"
#include "math/estimates.hpp"
#include "questions/tuplets.hpp"
#include "text/number_lines.hpp"

namespace warpsieve {
namespace {

using files::bytes_of;

// Version 1.0 of NumPy's format: a magic number, the length of the rest, and a padded dictionary.
std::string npy_header(u64 rows, u32 k) {
  constexpr char kLength = 118;  // so that the numbers start at byte 128
  const std::string shape = k == 1 ? fmt::format("({},)", rows) : fmt::format("({}, {})", rows, k);
  const std::string dictionary =
      fmt::format("{{'descr': '<u8', 'fortran_order': False, 'shape': {}, }}", shape);
  return std::string("\x93NUMPY\x01\0", 8) + kLength + '\0' +
         fmt::format("{:<{}}\n", dictionary, kLength - 1);
}

}  // namespace

u64 least_list_bytes(Range range, u32 k, ListFormat format) {
  // By Hardy and Littlewood's estimate, without its constant, which is above 1. A text line is
  // taken to be as short as the first, or as one from a hundredth of the way along.
  const double tuplets = expected_primes(range) / std::pow(std::log(range.stop + 3.0), k - 1);
  const u32 each = format == ListFormat::kText
                       ? factors::decimal_length(std::max(range.start, range.stop / 100)) + 1
                       : 8;
  return static_cast<u64>(std::min(0.98 * tuplets * k * each, 1e19));
}

u64 write_list(Engine& engine, const Job& job, u32 k, ListFormat format,
               const files::ByteSink& sink) {
  // The header needs the count. Counting first is quick beside the writing, and works for a pipe.
  std::optional<u64> promised;
  if (format == ListFormat::kNpy) {
    promised = count_tuplets(engine, job, k);
    const std::string header = npy_header(*promised, k);
    sink(bytes_of(header.data(), header.size()));
  }
  NumberLines lines(k, engine.threads(),
                    [&](std::string_view text) { sink(bytes_of(text.data(), text.size())); });
  u64 written = 0;
  list_tuplets(engine, job, k, [&](std::span<const u64> numbers) {
    format == ListFormat::kText ? lines.write(numbers)
                                : sink(bytes_of(numbers.data(), numbers.size()));
    written += numbers.size() / k;
  });
  if (written != promised.value_or(written))
    throw std::logic_error("the list differs from its count");
  return written;
}

}  // namespace warpsieve
