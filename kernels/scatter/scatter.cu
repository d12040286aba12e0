// The scatter stage. Global atomics collapse once a bitset outgrows the L2 cache, so many indices
// are grouped into bands, and each band is marked in shared memory.
#include "kernels/scatter/scatter.hpp"

#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/memory.hpp"
#include "kernels/scatter/bit_window.cuh"
#include "kernels/scatter/load_tile.cuh"
#include "kernels/scatter/plan.hpp"
#include "kernels/scatter/visit_band.cuh"

namespace warpsieve::gpu {
namespace {

// Threads take every `stride`-th index from their own first.
__device__ void mark_in_place(DeviceSpan<const u32> indices, u64 first, u64 stride,
                              const Bitset& bitset) {
  u32 out_of_range = 0;
#pragma unroll 4
  for (u64 i = first; i < indices.size; i += stride) {
    if (const u32 index = indices.data[i]; index < bitset.bit_count) {
      atomicOr(bitset.words + index / 32, 1U << index % 32);
    } else {
      ++out_of_range;
    }
  }
  if (__any_sync(kAllLanes, out_of_range != 0) != 0) warp_add_to(bitset.out_of_range, out_of_range);
}

__global__ void mark_directly(DeviceSpan<const u32> indices, Bitset bitset) {
  mark_in_place(indices, thread_index_in_grid(), threads_in_grid(), bitset);
}

struct Extent {
  u32 least;
  u32 greatest;
};

__device__ Extent extent_of_tile(const HeldKeys& held) {
  Extent own{kMaxU32, 0};
#pragma unroll
  for (const u32 key : held.keys) own = {min(own.least, key), max(own.greatest, key)};
  return {block_min(own.least), block_max(own.greatest)};
}

__device__ void mark_in_window(const HeldKeys& held, u32 first, u32 last, u32* bitset) {
  const BitWindow window(shared_memory<u32>(), first, last - first + 1);
#pragma unroll
  for (const u32 key : held.keys) window.mark(key - first);
  window.close(bitset);
}

// Through shared memory, so that neighbouring lanes mark neighbouring indices.
__device__ void mark_in_order(const HeldKeys& held, u64 size, const Bitset& bitset) {
  held.write_quads(shared_memory<u32>());
  __syncthreads();
  mark_in_place({shared_memory<u32>(), size}, threadIdx.x, blockDim.x, bitset);
}

__device__ void keep_for_later(const HeldKeys& held, const Pass& pass) {
  __shared__ u32 tile;
  if (threadIdx.x == 0) tile = atomicAdd(pass.tile_count, 1);
  const TileGrouper grouper(pass.tiles, shared_memory<u32>());
  grouper.group(held);
  grouper.store(tile);
  for (u32 band = threadIdx.x; band < pass.tiles.bands; band += blockDim.x) {
    if (const u32 size = grouper.run_length(band); size != 0)
      atomicAdd(pass.band_sizes + band, size);
  }
}

// A tile whose indices lie close together, as sorted ones do, gains nothing from being grouped.
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    group_or_mark_tiles(DeviceSpan<const u32> indices, Bitset bitset, Pass pass, u64 local_span) {
  const auto last_bit = static_cast<u32>(bitset.bit_count - 1);
  const u32 tile_size = pass.tiles.tile_size;
  const u64 stride = u64{gridDim.x} * tile_size;

  for (u64 first = u64{blockIdx.x} * tile_size; first < indices.size; first += stride) {
    HeldKeys held = load_tile(indices, first);
    const auto [least, greatest] = extent_of_tile(held);
    const bool in_range = greatest <= last_bit;
    if (in_range && greatest - round_down(least, 32U) < 32 * tile_size) {
      prefetch_tile(indices, first + stride);
      mark_in_window(held, round_down(least, 32U), greatest, bitset.words);
    } else if (greatest - least < local_span) {
      mark_in_order(held, std::min<u64>(indices.size - first, tile_size), bitset);
    } else {
      prefetch_tile(indices, first + stride);
      if (!in_range) warp_add_to(bitset.out_of_range, held.drop_above(last_bit));
      keep_for_later(held, pass);
    }
  }
}

// Gives each band that holds keys a part, and a crowded one several.
__global__ void __launch_bounds__(kMaxThreadsPerBlock) cut_bands_into_parts(Pass pass, u32 share) {
  u32* first_parts = shared_memory<u32>();
  for (u32 band = threadIdx.x; band < pass.tiles.bands; band += blockDim.x) {
    first_parts[band] = divide_up(pass.band_sizes[band], share);
  }
  __syncthreads();
  const u32 part_count = block_exclusive_scan(first_parts, pass.tiles.bands);
  if (threadIdx.x == 0) *pass.part_count = part_count;

  const u64 tiles = *pass.tile_count;
  for (u32 band = threadIdx.x; band < pass.tiles.bands; band += blockDim.x) {
    const u32 parts = divide_up(pass.band_sizes[band], share);
    for (u32 part = 0; part < parts; ++part) {
      pass.parts[first_parts[band] + part] = {band, static_cast<u32>(tiles * part / parts),
                                              static_cast<u32>(tiles * (part + 1) / parts)};
    }
  }
}

__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    mark_bands(Bitset bitset, Pass pass, u32 slices, u32 slice_bits) {
  if (blockIdx.x / slices >= *pass.part_count) return;
  const BandPart part = pass.parts[blockIdx.x / slices];
  const u32 skipped = blockIdx.x % slices * slice_bits;
  const u64 first = (u64{part.band} << pass.tiles.band_shift) + skipped;
  const u64 band_end = std::min(u64{part.band + 1} << pass.tiles.band_shift, bitset.bit_count);
  if (first >= band_end) return;

  const BitWindow window(shared_memory<u32>(), static_cast<u32>(first),
                         static_cast<u32>(std::min<u64>(band_end - first, slice_bits)));
  visit_band(pass.tiles, part.band, part.begin, part.end,
             [&](u32 offset) { window.mark(offset - skipped); });
  window.close(bitset.words);
}

__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    group_tiles(DeviceSpan<const u32> keys, Tiles tiles) {
  HeldKeys held = load_tile(keys, u64{blockIdx.x} * tiles.tile_size);
  const u64 band_end = u64{tiles.bands} << tiles.band_shift;
  if (band_end <= kMaxU32) held.drop_above(static_cast<u32>(band_end - 1));
  const TileGrouper grouper(tiles, shared_memory<u32>());
  grouper.group(held);
  grouper.store(blockIdx.x);
}

Grid grid_for_grouping(u64 blocks, const Tiles& tiles) {
  return {blocks, tiles.tile_size / kTileKeysPerThread,
          grouping_shared_bytes(tiles.tile_size, tiles.bands)};
}

void scatter_directly(DeviceSpan<const u32> indices, const Bitset& bitset,
                      const DeviceLimits& limits, StreamHandle stream) {
  launch(mark_directly, grid_for_items(indices.size, limits), stream, indices, bitset);
}

void scatter_in_bands(DeviceSpan<const u32> indices, const Bitset& bitset, const ScatterPlan& plan,
                      Scratch scratch, const DeviceLimits& limits, StreamHandle stream) {
  const Pass pass = plan.lay_out(scratch);
  zero_bytes(scratch.data, plan.counter_bytes(), stream);
  launch(group_or_mark_tiles, grid_for_grouping(limits.multiprocessors, pass.tiles), stream,
         indices, bitset, pass, plan.local_span(indices.size));
  launch(cut_bands_into_parts, {1, limits.threads_per_block, pass.tiles.bands * sizeof(u32)},
         stream, pass, static_cast<u32>(divide_up(indices.size, plan.shares())));
  launch(mark_bands,
         {u64{plan.most_parts()} * plan.slices(), limits.threads_per_block,
          plan.slice_bits() / 8 + kSpareBytes},
         stream, bitset, pass, plan.slices(), plan.slice_bits());
}

}  // namespace

u64 scatter_scratch_bytes(u64 index_count, u64 bit_count, const DeviceLimits& limits) {
  const ScatterPlan plan(bit_count, limits);
  const bool banded = bit_count != 0 && index_count >= plan.least_pass_size();
  // The part-filled last tile must not take a small job over its share.
  const u64 most = index_count * sizeof(u32) / 100 * 115;
  return banded ? std::min(plan.scratch_bytes(index_count), most) : 0;
}

void scatter_bits(DeviceSpan<const u32> indices, const Bitset& bitset, Scratch scratch,
                  const DeviceLimits& limits, StreamHandle stream) {
  zero_bytes(bitset.out_of_range, sizeof(u64), stream);
  const ScatterPlan plan(bitset.bit_count, limits);
  const u64 room = plan.tiles_that_fit(scratch.size) * plan.tiles().tile_size;
  while (bitset.bit_count != 0 && std::min(indices.size, room) >= plan.least_pass_size()) {
    const u64 size = std::min(indices.size, room);
    scatter_in_bands({indices.data, size}, bitset, plan, scratch, limits, stream);
    indices = {indices.data + size, indices.size - size};
  }
  scatter_directly(indices, bitset, limits, stream);
}

void group_by_band(DeviceSpan<const u32> keys, const Tiles& tiles, StreamHandle stream) {
  launch(group_tiles, grid_for_grouping(divide_up(keys.size, tiles.tile_size), tiles), stream, keys,
         tiles);
}

}  // namespace warpsieve::gpu
