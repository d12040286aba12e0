// The sizes of a banded scatter, and the layout of its scratch.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/scatter/scatter.hpp"

namespace warpsieve::gpu {

/// One block's share of a band: its keys in the tiles from `begin` up to `end`.
struct alignas(16) BandPart {
  u32 band;
  u32 begin;
  u32 end;
};

/// What the kernels of one pass tell each other.
struct Pass {
  Tiles tiles;
  u32* tile_count;
  u32* part_count;
  u32* band_sizes;
  BandPart* parts;
};

class ScatterPlan {
 public:
  ScatterPlan(u64 bit_count, const DeviceLimits& limits) : bit_count_(bit_count), limits_(limits) {
    const auto tile_size_for = [&](u32 bands) {
      return largest_tile_size(bands, limits.dynamic_shared_bytes(), limits.threads_per_block);
    };
    u32 most_bands = kMostBands;
    while (tile_size_for(most_bands) < kLeastMeanRun * most_bands) most_bands /= 2;
    tiles_.band_shift = kLeastBandShift;
    while (bit_count > u64{most_bands} << tiles_.band_shift) ++tiles_.band_shift;
    tiles_.bands = static_cast<u32>(divide_up(bit_count, band_bits()));
    tiles_.tile_size = tile_size_for(tiles_.bands);
  }

  const Tiles& tiles() const { return tiles_; }

  /// A band too large for shared memory is marked in slices, each of which reads all its keys.
  u32 slices() const {
    const u32 room = round_down(limits_.dynamic_shared_bytes() - kSpareBytes, 128U);
    return static_cast<u32>(divide_up(band_bits(), 8 * room));
  }
  u32 slice_bits() const {
    return static_cast<u32>(round_up(divide_up(band_bits(), slices()), 1024U));
  }

  /// A band that holds more than one such share of a pass is split among blocks.
  u32 shares() const { return 4 * limits_.multiprocessors; }
  u32 most_parts() const { return tiles_.bands + shares(); }

  /// Fewer indices than this do not repay the clearing and flushing of every band.
  u64 least_pass_size() const {
    return std::max(bit_count_ / 64, u64{2} * limits_.multiprocessors * tiles_.tile_size);
  }

  /// A tile that spans fewer bits than this is marked in place: its atomics then share cache lines,
  /// or such tiles cover the bitset too few times for bands to save any traffic.
  u64 local_span(u64 index_count) const {
    return (80 + 2 * bit_count_ / index_count) * tiles_.tile_size;
  }

  u64 scratch_bytes(u64 index_count) const {
    const u64 tiles = divide_up(std::min(index_count, kLongestPass), tiles_.tile_size);
    return header_bytes() + tiles * tile_bytes(tiles_.tile_size, tiles_.bands);
  }

  u64 tiles_that_fit(u64 scratch_bytes) const {
    const u64 room = scratch_bytes - std::min(scratch_bytes, header_bytes());
    return std::min(room / tile_bytes(tiles_.tile_size, tiles_.bands),
                    kLongestPass / tiles_.tile_size);
  }

  /// The start of the scratch that each pass needs zeroed.
  u64 counter_bytes() const { return round_up((2 + tiles_.bands) * sizeof(u32), 256U); }

  Pass lay_out(Scratch scratch) const {
    auto* counters = reinterpret_cast<u32*>(scratch.data);
    Tiles tiles = tiles_;
    tiles.keys = reinterpret_cast<u32*>(scratch.data + header_bytes());
    tiles.run_ends =
        reinterpret_cast<u16*>(tiles.keys + tiles_that_fit(scratch.size) * tiles.tile_size);
    return {tiles, counters, counters + 1, counters + 2,
            reinterpret_cast<BandPart*>(scratch.data + counter_bytes())};
  }

 private:
  static constexpr u32 kMostBands = 4096;
  static constexpr u32 kLeastMeanRun = 8;  // one 32-byte sector
  static constexpr u32 kLeastBandShift = 10;
  static constexpr u64 kLongestPass = u64{1} << 31;  // so that a band's size fits 32 bits

  u64 band_bits() const { return u64{1} << tiles_.band_shift; }
  u64 header_bytes() const {
    return counter_bytes() + round_up(most_parts() * sizeof(BandPart), 256U);
  }

  u64 bit_count_;
  DeviceLimits limits_;
  Tiles tiles_;
};

}  // namespace warpsieve::gpu
