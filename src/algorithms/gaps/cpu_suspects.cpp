// Threads walk through the tiles of a piece in turn.
#include <mutex>

#include "algorithms/gaps/suspects.hpp"
#include "math/gaps/gap_walk.hpp"
#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"

namespace warpsieve::gaps {
namespace {

constexpr CofactorFilter kFilter;

constexpr u64 kJumpsPerTile = 256;
constexpr u64 kTilesPerThread = 64;

template <class Ring>
void walk(const WalkFrame& frame, Interval interval, const std::function<void(u64)>& suspect) {
  GapWalk own(frame, interval);
  while (const u64 offset = own.next(frame, kFilter, std::cref(suspect))) {
    const auto number = static_cast<typename Ring::Word>(frame.base + offset);
    if (pass_strong_test<Ring>(number)[0] && passes_lucas_test<Ring>(number))
      own.jump_to(frame, offset);
  }
}

}  // namespace

SuspectSearch start_on_cpu(const Engine& engine, WideRange /*range*/, const SearchPlan& plan) {
  const u64 tile_width = kJumpsPerTile * plan.least;
  const auto find = [=, least = plan.least, threads = engine.threads](WideRange piece) {
    const WalkFrame frame(piece.start, least);
    const Range starts{frame.offset_of(piece.start), frame.offset_of(piece.stop)};
    std::vector<u128> suspects;
    std::mutex appending;
    const auto suspect = [&](u64 offset) {
      const std::lock_guard lock(appending);
      suspects.push_back(frame.base + offset);
    };
    const auto walk_tile =
        piece.stop + u128{2} * least <= kMaxU64 ? walk<Montgomery> : walk<Montgomery128>;
    parallel_for((starts.stop - starts.start) / tile_width + 1, threads, [&](u64 tile) {
      const Range own = Range{starts.start + tile * tile_width, starts.stop}.first(tile_width);
      walk_tile(frame, Interval::for_starts(own.start, own.stop, least), suspect);
    });
    return suspects;
  };
  return {find, tile_width * kTilesPerThread * engine.threads};
}

}  // namespace warpsieve::gaps
