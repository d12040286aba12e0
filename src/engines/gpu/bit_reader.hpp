// What can be done with a chunk's bits on the device.
#pragma once

#include "bits/fold.hpp"
#include "engines/device_list.hpp"
#include "engines/gpu/courier.hpp"

namespace warpsieve::gpu {

/// A chunk's bits in a lane, with room for what is worked out from them.
struct LaneBits {
  /// The counters of the largest fold, or the slices of the longest chunk after its summary.
  static constexpr u64 kRoomBytes = 256 + kMostCounters * sizeof(u32);

  PrimeBits bits;
  u8* room = nullptr;
  StreamHandle stream = nullptr;
};

/// Each `queue` follows the sieve on its stream. Its `deliver` comes once the stream is done.
void deliver_bits(const LaneBits& lane, Courier& courier, const BitSink& sink);

void queue_fold(const LaneBits& lane, const Fold& fold, const DeviceLimits& limits);
void deliver_fold(const LaneBits& lane, const Fold& fold, const TallySink& sink);

void queue_pick(const LaneBits& lane, const Pick& pick, const DeviceLimits& limits);
void deliver_pick(const LaneBits& lane, const Pick& pick, Courier& courier, const PickSink& sink);

/// The same for numbers that stay on the device.
void append_pick(const LaneBits& lane, const Pick& pick, DeviceList& list);

}  // namespace warpsieve::gpu
