#pragma once

#include <array>

#include "kernels/block/warp.cuh"
#include "kernels/scatter/tiles.hpp"

namespace warpsieve::gpu {

/// A run, as the 16-byte quads of its tile that it touches.
struct QuadRun {
  u32 first = 0;  // counted from the start of all tiles
  u32 count = 0;
};

__device__ inline QuadRun find_run(const Tiles& tiles, u32 tile, u32 band) {
  const u16* run_end = tiles.run_ends + u64{tile} * tiles.bands + band;
  const u32 begin = band == 0 ? 0 : run_end[-1];
  const u32 end = *run_end;
  return {tile * (tiles.tile_size / 4) + begin / 4, begin == end ? 0 : (end + 3) / 4 - begin / 4};
}

/// The first lane whose running total exceeds `index`.
__device__ inline u32 lane_holding(u32 index, u32 running_total) {
  u32 lane = 0;
#pragma unroll
  for (u32 step = kWarpSize / 2; step != 0; step /= 2) {
    if (from_lane(running_total, lane + step - 1) <= index) lane += step;
  }
  return lane;
}

/// The warp reads its lanes' runs as one list, so uneven runs keep every lane busy.
template <class Visit>
__device__ void visit_runs(const Tiles& tiles, QuadRun run, u32 band, Visit visit) {
  constexpr u32 kLoadsInFlight = 3;
  const auto* quads = reinterpret_cast<const uint4*>(tiles.keys);
  const u32 running_total = warp_inclusive_sum(run.count);
  const u32 total = from_last_lane(running_total);
  const u32 list_to_quad = run.first - (running_total - run.count);
  const u32 band_start = band << tiles.band_shift;
  const u32 outside = band_start - 1;

  for (u32 done = 0; done < total; done += kLoadsInFlight * kWarpSize) {
    std::array<uint4, kLoadsInFlight> loaded;
#pragma unroll
    for (u32 load = 0; load < kLoadsInFlight; ++load) {
      const u32 index = done + load * kWarpSize + lane_index();
      const u32 quad = index + from_lane(list_to_quad, lane_holding(index, running_total));
      loaded[load] = index < total ? quads[quad] : uint4{outside, outside, outside, outside};
    }
#pragma unroll
    for (const uint4& quad : loaded) {
#pragma unroll
      for (const u32 key : {quad.x, quad.y, quad.z, quad.w}) visit(key - band_start);
    }
  }
}

/// The block calls `visit(offset in the band)` at least once for each of the band's keys in the
/// tiles from `begin` up to `end`. Whole quads are read, so `visit` also gets offsets beyond the
/// band's size, and must drop them.
template <class Visit>
__device__ void visit_band(const Tiles& tiles, u32 band, u32 begin, u32 end, Visit visit) {
  // Neighbouring tiles go to different warps, because long runs tend to be neighbours.
  const auto run_from = [&](u32 first) {
    const u32 tile = first + lane_index() * warps_in_block() + warp_index();
    return tile < end ? find_run(tiles, tile, band) : QuadRun{};
  };
  QuadRun next = run_from(begin);
  for (u32 first = begin; first < end; first += blockDim.x) {
    const QuadRun run = next;
    next = run_from(first + blockDim.x);
    visit_runs(tiles, run, band, visit);
  }
}

}  // namespace warpsieve::gpu
