// What can be done with a chunk's bits on the device.
#pragma once

#include "kernels/bits/fold.hpp"
#include "sieve/device_list.hpp"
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

/// Each `queue` follows the sieve on its stream. Its `download` comes once the stream is done.
void download_bits(const ChunkBits& slot, Downloader& downloader, const BitSink& sink);

void queue_fold(const ChunkBits& slot, const Fold& fold, const DeviceLimits& limits);
void download_fold(const ChunkBits& slot, const Fold& fold, const FoldSink& sink);

void queue_selection(const ChunkBits& slot, const Selector& selector, const DeviceLimits& limits);
void download_selection(const ChunkBits& slot, const Selector& selector, Downloader& downloader,
                        const SelectionSink& sink);

/// The same for numbers that stay on the device.
void append_selection(const ChunkBits& slot, const Selector& selector, DeviceList& list);

}  // namespace warpsieve::gpu
