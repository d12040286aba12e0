// A row is a turn of the wheel, and has one bit in each plane. A long interval holds whole rows
// without a prime, which are found 64 at a time. Only the rows at its ends are then looked into.
#include "questions/gaps/long_intervals.hpp"

#include <algorithm>

#include "math/bits.hpp"

namespace warpsieve::gaps {
namespace {

// More would rule out little that these do not.
constexpr u32 kMostEmptyRows = 4;

// Bit c is set if the row has a prime of class c.
u32 primes_of_row(const cpu::Planes& planes, u64 row) {
  const u64* word = planes.words + row / 64;
  u32 primes = 0;
  for (u32 plane = 0; plane < planes.residues.size(); ++plane, word += planes.plane_words())
    primes |= static_cast<u32>(*word >> row % 64 & 1) << plane;
  return primes;
}

// A bit for each row that has a prime, and an empty word after them.
std::vector<u64> occupied_rows(const cpu::Planes& planes, Range words) {
  std::vector<u64> rows(words.stop - words.start + 2);
  for (u64 plane = 0; plane < planes.residues.size(); ++plane) {
    const u64* const own = planes.words + plane * planes.plane_words() + words.start;
    for (std::size_t word = 0; word + 1 < rows.size(); ++word) rows[word] |= own[word];
  }
  return rows;
}

}  // namespace

std::vector<Interval> long_intervals(const cpu::Planes& planes, Range words,
                                     const WalkFrame& frame) {
  const cpu::SegmentGrid& grid = planes.grid;
  const u64 first_row = 64 * words.start;
  const auto number_at = [&](u64 row) { return grid.base() + u128{row} * grid.modulus; };
  const u128 first = std::max<u128>(number_at(first_row), grid.range.start);
  const u128 last = std::min<u128>(number_at(64 * (words.stop + 1)) - 1, grid.range.stop);
  if (first > last) return {};
  const Interval whole =
      Interval::for_starts(frame.offset_of(first), frame.offset_of(last), frame.least);

  const std::vector<u64> rows = occupied_rows(planes, words);
  const auto first_prime_from = [&](u64 row) {
    u64 word = row / 64;
    u64 later = rows[word] >> row % 64 << row % 64;
    while (later == 0 && word + 1 < rows.size()) later = rows[++word];
    if (later == 0) return whole.high;
    const u64 found = first_row + 64 * word + lowest_one(later);
    return frame.offset_of(number_at(found)) +
           planes.residues[lowest_one(primes_of_row(planes, found))];
  };

  std::vector<Interval> intervals{{whole.low, first_prime_from(0)}};
  const u32 empty_rows = std::min(frame.least / grid.modulus - 1, kMostEmptyRows);
  for (u64 word = 0; word + 1 < rows.size(); ++word) {
    u64 starts = rows[word];
    for (u32 ahead = 1; ahead <= empty_rows; ++ahead)
      starts &= ~(rows[word] >> ahead | rows[word + 1] << (64 - ahead));
    for_each_one(starts, [&](u32 bit) {
      const u64 row = first_row + 64 * word + bit;
      const u64 low = frame.offset_of(number_at(row)) +
                      planes.residues[highest_one(u64{primes_of_row(planes, row)})];
      const u64 high = first_prime_from(64 * word + bit + 1);
      if (high - low >= frame.least) intervals.push_back({low, high});
    });
  }
  return intervals;
}

}  // namespace warpsieve::gaps
