// Threads take the tiles of a piece in turn, and walk through all of each or its long intervals.
#include <algorithm>
#include <memory>
#include <mutex>

#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"
#include "questions/gaps/long_intervals.hpp"
#include "questions/gaps/suspects.hpp"
#include "sieve/cpu/strong_tests.hpp"

namespace warpsieve::gaps {
namespace {

constexpr CofactorFilter kFilter;
constexpr u64 kWalksPerTile = cpu::kStrongGroupSize<u64>;
constexpr u64 kJumpsPerWalk = 128;
constexpr u64 kTilesPerThread = 16;
constexpr u64 kTileWords = 2048;  // of each plane, so that a tile stays in the L2 cache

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
  const auto sieve = std::make_shared<cpu::CpuSieve>(
      range, plan.cpu_sieve, std::make_shared<cpu::Workspace>(*engine.cpu));
  const auto find = [sieve, least = plan.least, threads = engine.threads](WideRange piece) {
    Walks walks(piece, least);
    const auto walk_tiles = [&](const cpu::Planes& planes) {
      parallel_for(divide_up(planes.plane_words(), kTileWords), threads, [&](u64 tile) {
        const Range words = Range{tile * kTileWords, planes.plane_words() - 1}.first(kTileWords);
        walks.walk(long_intervals(planes, words, walks.frame));
      });
    };
    for (std::optional<Range> rest = piece.narrow(); rest;) {
      const Range chunk = sieve->next_chunk(*rest);
      sieve->planes(chunk, walk_tiles);
      rest = rest->after(chunk);
    }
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
