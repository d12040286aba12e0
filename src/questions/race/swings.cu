#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "questions/race/swing_kernel.hpp"

namespace warpsieve::gpu {
namespace {

using namespace races;

// A warp takes a tile, 32 words at a time.
__global__ void swing_tiles(PrimeBits bits, ClassMasks classes, u32 tile_words, u32 tiles,
                            ShortSwing* swings) {
  if (warp_index_in_grid() >= tiles) return;
  const Range words = tile_of(bits, tile_words, warp_index_in_grid());
  const u32 advance = kWarpSize % classes.period;
  auto phase = static_cast<u32>((bits.range.start / kWordWidth + words.start + lane_index()) %
                                classes.period);
  ShortSwing own;
#pragma unroll 4
  for (auto first = static_cast<u32>(words.start); first <= static_cast<u32>(words.stop);
       first += kWarpSize) {
    const u32 word = first + lane_index();
    const ShortSwing swing =
        classes.masks[phase].swing_of(word <= static_cast<u32>(words.stop) ? bits.words[word] : 0);
    const auto through_lane = static_cast<int>(warp_inclusive_sum(swing.net));
    const int before = own.net + through_lane - swing.net;
    own = {own.net + from_last_lane(through_lane), std::min(own.low, before + swing.low),
           std::max(own.high, before + swing.high)};
    phase += advance;
    phase -= phase >= classes.period ? classes.period : 0;
  }
  own.low = -static_cast<int>(warp_max(-own.low));
  own.high = static_cast<int>(warp_max(own.high));
  if (lane_index() == 0) swings[warp_index_in_grid()] = own;
}

}  // namespace

void find_swings(const PrimeBits& bits, ClassMasks classes, u32 tile_words, ShortSwing* swings,
                 const DeviceLimits& limits, StreamHandle stream) {
  const auto tiles = static_cast<u32>(tile_count(bits.range, tile_words));
  const u32 threads = std::min(limits.threads_per_block, 4 * kWarpSize);
  launch(swing_tiles, {divide_up(tiles, threads / kWarpSize), threads}, stream, bits, classes,
         tile_words, tiles, swings);
}

}  // namespace warpsieve::gpu
