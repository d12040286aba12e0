// Putting a sieve's survivors in order. This header needs no CUDA.
#pragma once

#include "math/prime_bits.hpp"
#include "sieve/sieve.hpp"

namespace warpsieve::gpu {

/// The room for a grid's bits in order, from its base on: whole rows, so more than the range needs.
constexpr u64 woven_bytes(const SegmentGrid& grid) {
  const u64 bytes = u64{grid.layers} * grid.length * modulus_of(grid.kernel) / kByteWidth;
  return round_up(bytes + sizeof(u64), 256U);
}

/// Weaves the planes that store_survivors() left into `room`. For Kernel::kMod6Bytes and
/// Kernel::kMod2310Bits.
PrimeBits weave_planes(const SegmentGrid& grid, const u32* planes, void* room,
                       const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
