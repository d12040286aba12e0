// How the steps of the sorting network are divided among passes over a matrix.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "kernels/runtime/device.hpp"

namespace warpsieve::gpu {

/// A thread holds 2^5 keys, so it makes five steps between two visits to shared memory.
inline constexpr u32 kHeldBits = 5;

/// A tile holds at least a warp's keys, and at most those of 1,024 threads.
inline constexpr u32 kLeastTileBits = 10;
inline constexpr u32 kMostTileBits = 15;

/// One spare key after every 32 keeps each way of reading a tile free of bank conflicts.
constexpr u32 padded(u32 index) { return index + index / 32; }

/// One pass. A tile's rows differ in their lowest `low_bits`, and in the `row_bits - low_bits` that
/// lie `gap_bits` above those. The pass makes the steps of these bits.
struct SortPass {
  enum class Start : u8 { kNothing, kWholeSort, kNewStage, kSameStage };

  u32 column_bits = 0;
  u32 row_bits = 0;
  u32 low_bits = 0;
  u32 gap_bits = 0;
  u32 finished_bits = 0;          // first, the steps that are left of a stage
  Start start = Start::kNothing;  // then those of the high bits

  constexpr u32 tile_bits() const { return column_bits + row_bits; }
  constexpr u32 threads() const { return 1U << (tile_bits() - kHeldBits); }
};

/// For more than 32 rows. `most_tile_bits` is what the device can hold.
inline std::vector<SortPass> plan_passes(u32 rows, u64 columns, u32 key_bytes, u32 most_tile_bits) {
  constexpr u32 kUsualTileBits = 13;  // several blocks then share a multiprocessor
  const auto bits_for = [](u64 count) { return static_cast<u32>(std::bit_width(count - 1)); };
  const u32 stages = bits_for(rows);
  const u32 sector_bits = bits_for(32 / key_bytes);

  // Keys are always read in whole sectors: of several columns, or else of neighbouring rows.
  SortPass shape;
  shape.column_bits = std::min(bits_for(columns), sector_bits);
  shape.row_bits = std::min(stages, most_tile_bits - shape.column_bits);
  const u32 wanted_tile_bits = std::clamp(shape.row_bits + bits_for(columns), kLeastTileBits,
                                          std::min(kUsualTileBits, most_tile_bits));
  shape.column_bits = std::max(shape.tile_bits(), wanted_tile_bits) - shape.row_bits;
  const u32 least_low_bits = sector_bits - std::min(sector_bits, shape.column_bits);

  std::vector<SortPass> passes{shape};
  passes.back().start = SortPass::Start::kWholeSort;
  u32 stage = shape.row_bits;
  u32 steps_left = 0;  // of that stage
  while (stage < stages || steps_left != 0) {
    SortPass& pass = passes.emplace_back(shape);
    const bool finishes = steps_left <= shape.row_bits;
    pass.finished_bits = finishes ? steps_left : 0;
    pass.low_bits = std::max(pass.finished_bits, least_low_bits);
    const u32 high_bits = shape.row_bits - pass.low_bits;
    if (finishes && (stage == stages || high_bits < kHeldBits)) {
      steps_left = 0;
      continue;
    }
    pass.start = finishes ? SortPass::Start::kNewStage : SortPass::Start::kSameStage;
    steps_left = (finishes ? ++stage : steps_left) - high_bits;
    pass.gap_bits = steps_left - pass.low_bits;
  }
  return passes;
}

}  // namespace warpsieve::gpu
