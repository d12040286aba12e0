#include "matches/reducer.cuh"
#include "questions/race/swings.hpp"

namespace warpsieve::races {

__device__ void add_atomically(ShortSwing& cell, const ShortSwing& more) {
  atomicAdd(&cell.net, more.net);
  if (more.low != 0) atomicAdd(&cell.low, more.low);
  if (more.high != 0) atomicAdd(&cell.high, more.high);
}

namespace {

using namespace gpu;

// A warp takes a tile, 32 words at a time.
template <bool IsFine>
__global__ void swing_tiles(PrimeBits bits, Sides sides, Tiles tiles, ShortSwing* swings) {
  if (warp_index_in_grid() >= tiles.size()) return;
  const Range words = tiles.words_at(warp_index_in_grid());
  const SideMasks* const masks = sides.word_masks();
  const u32 advance = kWarpSize % sides.period;
  auto phase =
      static_cast<u32>((bits.range.start / kWordWidth + words.start + lane_index()) % sides.period);
  ShortSwing own;
#pragma unroll 4
  for (auto first = static_cast<u32>(words.start); first <= static_cast<u32>(words.stop);
       first += kWarpSize) {
    const u32 word = first + lane_index();
    const ShortSwing swing =
        masks[phase].swing_of(word <= static_cast<u32>(words.stop) ? bits.words[word] : 0);
    if constexpr (IsFine) {
      const auto through_lane = static_cast<int>(warp_inclusive_sum(swing.net));
      const int before = own.net + through_lane - swing.net;
      own = {own.net + from_last_lane(through_lane), std::min(own.low, before + swing.low),
             std::max(own.high, before + swing.high)};
    } else {
      own += swing;
    }
    phase += advance;
    phase -= phase >= sides.period ? sides.period : 0;
  }
  if constexpr (IsFine) {
    own = {own.net, -static_cast<int>(warp_max(-own.low)), static_cast<int>(warp_max(own.high))};
  } else {
    own = {warp_sum(own.net), warp_sum(own.low), warp_sum(own.high)};
  }
  if (lane_index() == 0) swings[warp_index_in_grid()] = own;
}

template <class R>
void queue_swings(const R& on_host, const DevicePiece& piece) {
  RoughSwings reducer = on_host;
  reducer.sides.table = static_cast<const SideMasks*>(piece.table);
  if (piece.chunk.bits.words == nullptr) return reduce_by_steps(reducer, piece);
  const u32 threads = std::min(piece.limits.threads_per_block, 4 * kWarpSize);
  launch(swing_tiles<std::is_same_v<R, FineSwings>>,
         {divide_up(reducer.size(), threads / kWarpSize), threads}, piece.chunk.stream,
         piece.chunk.bits, reducer.sides, reducer.tiles, static_cast<ShortSwing*>(piece.cells));
}

const bool are_swings_known = run_on_device<RoughSwings>(queue_swings<RoughSwings>) &&
                              run_on_device<FineSwings>(queue_swings<FineSwings>);

}  // namespace
}  // namespace warpsieve::races
