// Threads take the tiles of a piece in turn, and walk through all of each or its long intervals.
#include <algorithm>
#include <memory>
#include <mutex>

#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"
#include "questions/gaps/gap_walk.hpp"
#include "questions/gaps/suspects.hpp"
#include "sieve/cpu/cpu_sieve.hpp"
#include "sieve/cpu/strong_tests.hpp"

namespace warpsieve::gaps {
namespace {

constexpr CofactorFilter kFilter;
constexpr u64 kWalksPerTile = cpu::kStrongGroupSize<u64>;
constexpr u64 kJumpsPerWalk = 128;
constexpr u64 kTilesPerThread = 16;
constexpr u64 kTileWords = 2048;  // of each plane, so that a tile stays in the L2 cache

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

// The intervals without a prime of the planes that could hold a gap, for the gaps that start in
// some of the planes' words. The frame's least gap is more than a turn of the wheel. A row is such
// a turn, and has one bit in each plane. A long interval holds whole rows without a prime, which
// are found 64 at a time. Only the rows at its ends are then looked into.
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

// The walks through one piece, on any threads.
class Walks {
 public:
  Walks(WideRange piece, u32 least)
      : frame(piece.start, least), is_narrow_(piece.stop + u128{2} * least <= kMaxU64) {}

  void walk(std::span<const Interval> intervals) {
    is_narrow_ ? walk_with<Montgomery>(intervals) : walk_with<Montgomery128>(intervals);
  }

  const WalkFrame frame;
  std::vector<u128> suspects;

 private:
  template <class Ring>
  void walk_with(std::span<const Interval> intervals) {
    using Word = typename Ring::Word;
    constexpr u32 kWalksAtOnce = cpu::kStrongGroupSize<Word>;
    const auto suspect = [&](u64 offset) {
      const std::lock_guard lock(appending_);
      suspects.push_back(frame.base + offset);
    };
    for (std::array<GapWalk, kWalksAtOnce> walks;;) {
      std::array<u64, kWalksAtOnce> offsets{};
      for (u32 i = 0; i < kWalksAtOnce; ++i) {
        while ((offsets[i] = walks[i].next(frame, kFilter, suspect)) == 0 && !intervals.empty()) {
          walks[i] = GapWalk(frame, intervals.front());
          intervals = intervals.subspan(1);
        }
      }
      const u64 any = std::ranges::max(offsets);
      if (any == 0) return;

      cpu::StrongGroup<Word> numbers{};
      for (u32 i = 0; i < kWalksAtOnce; ++i)
        numbers[i] = static_cast<Word>(frame.base + (offsets[i] != 0 ? offsets[i] : any));
      const u32 passed = cpu::strong_passers(numbers);
      for (u32 i = 0; i < kWalksAtOnce; ++i) {
        if (offsets[i] != 0 && (passed >> i & 1) != 0 && passes_lucas_test<Ring>(numbers[i]))
          walks[i].jump_to(frame, offsets[i]);
      }
    }
  }

  bool is_narrow_;
  std::mutex appending_;
};

SuspectSearch walking_everywhere(u32 least, u32 threads) {
  const u64 walk_width = kJumpsPerWalk * least;
  const u64 tile_width = kWalksPerTile * walk_width;
  const auto find = [=](WideRange piece) {
    Walks walks(piece, least);
    const Range starts{walks.frame.offset_of(piece.start), walks.frame.offset_of(piece.stop)};
    parallel_for((starts.stop - starts.start) / tile_width + 1, threads, [&](u64 tile) {
      const Range own = Range{starts.start + tile * tile_width, starts.stop}.first(tile_width);
      std::vector<Interval> intervals;
      for (u64 start = own.start; start <= own.stop; start += walk_width)
        intervals.push_back(
            Interval::for_starts(start, std::min(start + walk_width - 1, own.stop), least));
      walks.walk(intervals);
    });
    return std::move(walks.suspects);
  };
  return {find, tile_width * kTilesPerThread * threads};
}

SuspectSearch sieving_a_class(const Engine& engine, Range range, const SearchPlan& plan) {
  const auto sieve = std::make_shared<cpu::CpuSieve>(range, plan.cpu_sieve,
                                                     std::make_shared<cpu::Workspace>(*engine.cpu));
  const auto find = [sieve, least = plan.least, threads = engine.threads](WideRange piece) {
    Walks walks(piece, least);
    const auto walk_tiles = [&](const cpu::Planes& planes) {
      parallel_for(divide_up(planes.plane_words(), kTileWords), threads, [&](u64 tile) {
        const Range words = Range{tile * kTileWords, planes.plane_words() - 1}.first(kTileWords);
        walks.walk(long_intervals(planes, words, walks.frame));
      });
    };
    for_each_piece(
        piece.narrow().value(), [&](Range rest) { return sieve->next_chunk(rest); },
        [&](Range chunk) { sieve->planes(chunk, walk_tiles); });
    return std::move(walks.suspects);
  };
  return {find, static_cast<u64>(cpu::next_chunk(range, plan.cpu_sieve).width())};
}

}  // namespace

SuspectSearch start_on_cpu(const Engine& engine, WideRange range, const SearchPlan& plan) {
  return plan.modulus == 0 ? walking_everywhere(plan.least, engine.threads)
                           : sieving_a_class(engine, range.narrow().value(), plan);
}

}  // namespace warpsieve::gaps
