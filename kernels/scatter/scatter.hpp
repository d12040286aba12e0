// The scatter stage within given limits, for arguments that have been checked.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "kernels/scatter/tiles.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::gpu {

struct Bitset {
  u32* words = nullptr;
  u64 bit_count = 0;
  u64* out_of_range = nullptr;
};

u64 scatter_scratch_bytes(u64 index_count, u64 bit_count, const DeviceLimits& limits);

void scatter_bits(DeviceSpan<const u32> indices, const Bitset& bitset, Scratch scratch,
                  const DeviceLimits& limits, StreamHandle stream);

void group_by_band(DeviceSpan<const u32> keys, const Tiles& tiles, StreamHandle stream);

}  // namespace warpsieve::gpu
