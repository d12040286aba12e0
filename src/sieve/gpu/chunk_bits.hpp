// What can be done with a chunk's bits on the device.
#pragma once

#include "kernels/bits/fold.hpp"
#include "kernels/bits/fold_planes.hpp"
#include "sieve/gpu/downloader.hpp"

namespace warpsieve::gpu {

/// A chunk's bits in a slot, with room for what is worked out from them.
struct ChunkBits {
  /// The counters of the largest fold, or the slices of the longest chunk after its summary.
  static constexpr u64 kRoomBytes = 256 + kMostCounters * sizeof(u32);

  PrimeBits bits;
  u8* room = nullptr;
  StreamHandle stream = nullptr;
};

/// The same before they are put in order, as store_survivors() left them.
struct ChunkPlanes {
  SegmentGrid grid;
  const u32* planes = nullptr;
  u8* room = nullptr;
  StreamHandle stream = nullptr;
};

// Each queue_ function puts work behind the sieve on the chunk's stream. Call the matching
// download_ function once that stream is done.
void download_bits(const ChunkBits& chunk, Downloader& downloader, const BitSink& sink);

void queue_fold(const ChunkBits& chunk, const Fold& fold, const DeviceLimits& limits);
void queue_fold(const ChunkPlanes& chunk, const Fold& fold, const DeviceLimits& limits);
void download_fold(const ChunkBits& chunk, const Fold& fold, FoldResult& result);

void queue_selection(const ChunkBits& chunk, const Selector& selector, const DeviceLimits& limits);
void download_selection(const ChunkBits& chunk, const Selector& selector, Downloader& downloader,
                        const SelectionSink& sink);

/// For numbers that stay on the device: how many there are, and writing them on another stream.
u32 selected_count(const ChunkBits& chunk);
void write_selection(const ChunkBits& chunk, const Selector& selector, u64* numbers,
                     StreamHandle stream);

}  // namespace warpsieve::gpu
