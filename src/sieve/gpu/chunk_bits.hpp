#pragma once

#include "kernels/runtime/stream.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {

struct SegmentGrid;

/// A chunk's bits in a slot, with room for what is worked out from them.
struct ChunkBits {
  static constexpr u64 kRoomBytes = 256 + 4 * kMiB;

  PrimeBits bits;
  u8* room = nullptr;
  StreamHandle stream = nullptr;

  /// Bits that are not in order have no words, but the planes that store_survivors() left. The
  /// grid lasts only while work is queued.
  const SegmentGrid* grid = nullptr;
  const u32* planes = nullptr;
};

}  // namespace warpsieve::gpu
