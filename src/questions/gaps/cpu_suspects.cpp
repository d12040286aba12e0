// Threads take the tiles of a piece in turn, and walk through all of each or its long intervals.
#include <algorithm>
#include <memory>
#include <mutex>

#include "matches/sieve/host_sieve.hpp"
#include "math/primality/is_prime.hpp"
#include "math/wheel.hpp"
#include "platform/threads.hpp"
#include "questions/gaps/gap_walk.hpp"
#include "questions/gaps/suspects.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/cpu/strong_tests.hpp"

namespace warpsieve::gaps {
namespace {

constexpr CofactorFilter kFilter;
constexpr u64 kWalksPerTile = cpu::kStrongGroupSize<u64>;
constexpr u64 kJumpsPerWalk = 128;
constexpr u64 kTilesPerThread = 16;
constexpr u64 kPlaneSegmentsPerThread = 4;
constexpr u64 kTileWords = 2048;  // of each plane, so that a tile stays in the L2 cache

// More would rule out little that these do not.
constexpr u32 kMostEmptyRows = 4;

// The primes of one class in a chunk. A row is a turn of the wheel, counted from the chunk's start,
// and has a bit in each plane.
struct Planes {
  WideRange chunk{0, 0};
  std::vector<u32> residues;  // of each plane within a row, in order. There are at most 24
  u64 plane_words = 0;
  std::vector<u64> words;
};

class HostClassSieve {
 public:
  HostClassSieve(const Engine& engine, WideRange range, const SearchPlan& plan)
      : tables_({{class_from(range.start, plan.modulus)}}, plan.sieve),
        plan_(plan),
        sieve_(engine, tables_, plan.sieve) {}

  // There are none if the chunk has no number of the class.
  const Planes* planes_of(WideRange chunk) {
    const patterns::Member all = tables_.members.front();
    const std::optional<Range> found = indices_in(chunk, all);
    if (!found) return nullptr;
    const Range indices = *found;
    const patterns::PatternWheel& wheel = tables_.wheel;
    const auto grid = patterns::ClassGrid::covering(indices, wheel.modulus, wheel.residues.size(),
                                                    plan_.sieve.longest_segment, sieve_.threads());

    // The planes start with the class that comes first in the chunk.
    const u64 start = indices.start % wheel.modulus;
    const u64 earlier = std::ranges::lower_bound(wheel.residues, start) - wheel.residues.begin();
    const auto plane_of = [&](u64 number) {
      return (number + grid.classes - earlier) % grid.classes;
    };
    planes_.chunk = chunk;
    planes_.residues.resize(grid.classes);
    for (u64 i = 0; i < grid.classes; ++i) {
      const u64 steps = (wheel.residues[i] + wheel.modulus - start) % wheel.modulus;
      planes_.residues[plane_of(i)] = static_cast<u32>(all.at(indices.start + steps) - chunk.start);
    }
    planes_.plane_words = grid.layers * grid.length / 64;
    if (grid.classes * planes_.plane_words > planes_.words.size()) {
      planes_.words = std::vector<u64>();  // first, so that both are never held
      planes_.words.resize(grid.classes * planes_.plane_words);
    }

    const u64 segment_words = grid.length / 64;
    sieve_.sieve({grid, {0, grid.segments() - 1}, wide_square_root(all.at(indices.stop))},
                 [&](const cpu::Segment& segment, u64 number, u32 /*thread*/) {
                   const u64 place = plane_of(number) * grid.layers + number / grid.classes;
                   segment.store_survivors({&planes_.words[place * segment_words], segment_words});
                 });
    return &planes_;
  }

 private:
  patterns::SieveTables tables_;
  SearchPlan plan_;
  patterns::HostSieve sieve_;
  Planes planes_;
};

// Bit c is set if the row has a prime of class c.
u32 primes_of_row(const Planes& planes, u64 row) {
  const u64* word = planes.words.data() + row / 64;
  u32 primes = 0;
  for (u32 plane = 0; plane < planes.residues.size(); ++plane, word += planes.plane_words)
    primes |= static_cast<u32>(*word >> row % 64 & 1) << plane;
  return primes;
}

// A bit for each row that has a prime, and an empty word after them.
std::vector<u64> occupied_rows(const Planes& planes, Range words) {
  std::vector<u64> rows(words.stop - words.start + 2);
  for (u64 plane = 0; plane < planes.residues.size(); ++plane) {
    const u64* const own = planes.words.data() + plane * planes.plane_words + words.start;
    for (std::size_t word = 0; word + 1 < rows.size(); ++word) rows[word] |= own[word];
  }
  return rows;
}

// The intervals without a prime of the planes that could hold a gap, for the gaps that start in
// some of the planes' words. The frame's least gap is more than a turn of the wheel. A long
// interval holds whole rows without a prime, which are found 64 at a time. Only the rows at its
// ends are then looked into.
std::vector<Interval> long_intervals(const Planes& planes, Range words, const WalkFrame& frame) {
  const u64 first_row = 64 * words.start;
  const auto number_at = [&](u64 row) { return planes.chunk.start + u128{row} * kCpuClassWheel; };
  const u128 first = number_at(first_row);
  const u128 last = words.stop + 1 == planes.plane_words
                        ? planes.chunk.stop
                        : std::min(number_at(64 * (words.stop + 1)) - 1, planes.chunk.stop);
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
  const u32 empty_rows = std::min(frame.least / kCpuClassWheel - 1, kMostEmptyRows);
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

SuspectSearch sieving_a_class(const Engine& engine, WideRange range, const SearchPlan& plan) {
  const auto sieve = std::make_shared<HostClassSieve>(engine, range, plan);
  const u64 chunk_width = plan.sieve.chunk_width * plan.modulus;
  const auto find = [=, least = plan.least, threads = engine.threads](WideRange piece) {
    Walks walks(piece, least);
    const auto walk_chunk = [&](Range offsets) {
      const Planes* const planes =
          sieve->planes_of({walks.frame.base + offsets.start, walks.frame.base + offsets.stop});
      if (planes == nullptr)
        return walks.walk({{Interval::for_starts(offsets.start, offsets.stop, least)}});
      parallel_for(divide_up(planes->plane_words, kTileWords), threads, [&](u64 tile) {
        const Range words = Range{tile * kTileWords, planes->plane_words - 1}.first(kTileWords);
        walks.walk(long_intervals(*planes, words, walks.frame));
      });
    };
    for_each_piece(
        {walks.frame.offset_of(piece.start), walks.frame.offset_of(piece.stop)},
        [&](Range rest) { return rest.first(chunk_width); }, walk_chunk);
    return std::move(walks.suspects);
  };
  return {find, std::max(chunk_width, plan.sieve.sweep_width * plan.modulus)};
}

}  // namespace

std::optional<patterns::Plan> plan_class_on_cpu(const Engine& engine, WideRange range,
                                                u32 modulus) {
  const patterns::Members members{{class_from(range.start, modulus)}};
  const Range indices{0, static_cast<u64>((range.stop - range.start) / modulus)};
  // A plan leaves an eighth of the planes' bytes for rounding.
  const u64 segments = round_up(kPlaneSegmentsPerThread * engine.threads,
                                class_count(kCpuClassWheel) / class_count(modulus));
  const u64 plane_bytes = std::min(segments * engine.cpu->tuning.segment_bytes * 7 / 6,
                                   engine.memory_cap.value_or(kMaxU64) / 4);
  const patterns::Plan plan =
      plan_sieve(members, indices, {.reserved_bytes = plane_bytes, .plane_bytes = plane_bytes},
                 patterns::cpu_machine(engine));
  const bool is_complete = plan.deepest() >= wide_square_root(members.greatest_at(indices.stop));
  return is_complete ? std::optional(plan) : std::nullopt;
}

SuspectSearch start_on_cpu(const Engine& engine, WideRange range, const SearchPlan& plan) {
  return plan.modulus == 0 ? walking_everywhere(plan.least, engine.threads)
                           : sieving_a_class(engine, range, plan);
}

}  // namespace warpsieve::gaps
