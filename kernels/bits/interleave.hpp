// Putting a sieve's survivors in order. This header needs no CUDA.
#pragma once

#include "kernels/sieve/sieve.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {

/// The room for a grid's bits in order, from its base on: whole rows, so more than the range needs.
constexpr u64 interleaved_bytes(const SegmentGrid& grid) {
  const u64 bytes = u64{grid.layers} * grid.length * modulus_of(grid.kernel) / kByteWidth;
  return round_up(bytes + sizeof(u64), 256U);
}

/// Interleaves the planes that store_survivors() left into `room`. For Kernel::kMod6Bytes and
/// Kernel::kMod2310Bits.
PrimeBits interleave_planes(const SegmentGrid& grid, const u32* planes, void* room,
                            const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
