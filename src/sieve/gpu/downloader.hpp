#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/runtime/memory.hpp"
#include "sieve/prime_source.hpp"

namespace warpsieve::gpu {

/// Brings results to the host in pieces. The next piece is made and copied while the host works
/// on this one, so little memory has to be pinned.
class Downloader {
 public:
  /// Queues on `stream` whatever makes a piece, in `room` if it needs any, and says where it is.
  using Pack = std::function<DeviceSpan<const u8>(u64 piece, void* room, StreamHandle stream)>;
  using Receive = std::function<void(u64 piece, std::span<const u8> bytes)>;

  /// Writes the slices from `begin` up to `end` to `room`.
  using WriteSlices = std::function<void(u32 begin, u32 end, void* room, StreamHandle stream)>;

  explicit Downloader(u64 staging_bytes)
      : buffers_{StagingBuffer(staging_bytes), StagingBuffer(staging_bytes)} {}

  static u64 device_bytes_for(u64 staging_bytes) { return 2 * staging_bytes; }
  u64 staging_bytes() const { return buffers_[0].room.bytes(); }

  void download(u64 pieces, const Pack& pack, const Receive& receive);

  /// For output whose slices differ in size. `starts`, on the device, has the number of items
  /// before each slice and then the total. A slice must fit in a piece.
  void download_slices(DeviceSpan<const u32> starts, u32 item_bytes, const WriteSlices& write,
                       const Receive& receive);

 private:
  struct StagingBuffer {
    explicit StagingBuffer(u64 bytes) : room(bytes) {}

    /// Where a piece of this size goes.
    u8* on_host(u64 bytes);

    DeviceBuffer<u8> room;
    std::optional<PinnedBuffer> pinned;
    std::vector<u8> unpinned;
    Stream stream;
    std::span<u8> under_way;
  };

  std::array<StagingBuffer, 2> buffers_;
};

void download_bits(const PrimeBits& bits, Downloader& downloader, const BitSink& sink);

}  // namespace warpsieve::gpu
