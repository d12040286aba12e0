// The multiples of the primes that are too large to visit. This header needs no CUDA.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "kernels/runtime/device.hpp"
#include "warpsieve/stages.hpp"

namespace warpsieve::gpu {

/// Hits move four at a time. A position may be repeated to fill a quad.
struct alignas(16) HitQuad {
  std::array<u32, 4> positions;
};

/// Where shared memory has too few buckets for a long chunk, 2^shift neighbouring segments share a
/// list. The top bits of a position then tell which of them it is in.
struct ListSharing {
  static constexpr u32 kMostShift = 3;

  u32 shift = 0;

  constexpr u32 list_of(u32 segment) const { return segment >> shift; }
  constexpr u32 tag_of(u32 segment) const { return segment * (2U << (31 - shift)); }
};

/// A list of positions for each segment, in any order.
struct Hits {
  u32* sizes = nullptr;  // they start at zero, and pass the capacity if hits were dropped
  HitQuad* quads = nullptr;
  u32 lists = 0;
  u32 capacity = 0;                // of each list, in quads; 0 if there are no such primes
  u32* have_overflowed = nullptr;  // the sieve sets this to 1 if it finds such a size
  ListSharing sharing;

  /// Shares out the memory, which is aligned to 16 bytes.
  static Hits within(DeviceSpan<u8> memory, u32 segments, u32* have_overflowed,
                     ListSharing sharing = {}) {
    const u32 lists = sharing.list_of(segments);
    const u64 size_bytes = bytes_of_sizes(lists);
    const u64 quads = std::min<u64>((memory.size - size_bytes) / sizeof(HitQuad), kMaxU32);
    return {reinterpret_cast<u32*>(memory.data),
            reinterpret_cast<HitQuad*>(memory.data + size_bytes),
            lists,
            static_cast<u32>(quads / lists),
            have_overflowed,
            sharing};
  }

  /// The memory for lists that expect `mean` hits each, and that `blocks` blocks make. Each block
  /// ends on a part-filled quad.
  static u64 bytes_for(double mean, u64 segments, u32 blocks) {
    const auto quads = static_cast<u64>(mean / 4 + 1.5 * std::sqrt(mean)) + blocks + kSpareQuads;
    return bytes_of_sizes(segments) + segments * quads * sizeof(HitQuad);
  }

  static constexpr u64 bytes_of_sizes(u64 segments) {
    return round_up(segments * sizeof(u32), 128U);
  }

  constexpr HitQuad* quads_of(u32 list) const { return quads + u64{list} * capacity; }

 private:
  // These hold the hits of the narrowest chunk, so halving a chunk always ends.
  static constexpr u32 kSpareQuads = 32;
};

/// A block that lists hits has a bucket for each segment in its shared memory.
struct BucketShape {
  u32 quads = 0;       // in a bucket
  u32 round_hits = 0;  // so many are listed before the buckets are emptied

  /// Smaller buckets would have to be emptied too often.
  static constexpr u32 kLeastQuads = 3;
  static constexpr u32 kMostSegments = 2048;

  static constexpr u32 bytes_for(u32 segments, u32 quads) {
    return static_cast<u32>(Hits::bytes_of_sizes(segments) + sizeof(HitQuad) * segments * quads);
  }

  static constexpr u32 most_segments(u32 shared_bytes) {
    return std::min(shared_bytes / bytes_for(32, kLeastQuads) * 32, kMostSegments);
  }

  static BucketShape within(u32 shared_bytes, u32 segments) {
    if (segments > most_segments(shared_bytes)) throw std::logic_error("too many segments to list");
    const auto quads = static_cast<u32>((shared_bytes - Hits::bytes_of_sizes(segments)) /
                                        sizeof(HitQuad) / segments);
    // A bucket starts a round with up to three hits, and gets a Poisson number more. This many
    // deviations of room leave about one hit in 500 to take the slow way round it.
    constexpr double kDeviations = 2.2;
    const double root = std::sqrt(4 * quads - 2 + kDeviations * kDeviations / 4) - kDeviations / 2;
    return {quads, static_cast<u32>(root * root * segments)};
  }
};

}  // namespace warpsieve::gpu
