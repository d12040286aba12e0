#pragma once

#include <array>
#include <functional>

#include "runtime/memory.hpp"

namespace warpsieve::gpu {

/// Brings results to the host in parcels. The next parcel is made and copied while the host works
/// on this one, so little memory has to be pinned.
class Courier {
 public:
  /// Queues on `stream` whatever makes a parcel, in `room` if it needs any, and says where it is.
  using Pack = std::function<DeviceSpan<const u8>(u64 parcel, void* room, StreamHandle stream)>;
  using Receive = std::function<void(u64 parcel, std::span<const u8> bytes)>;

  /// Writes the slices from `begin` up to `end` to `room`.
  using WriteSlices = std::function<void(u32 begin, u32 end, void* room, StreamHandle stream)>;

  explicit Courier(u64 parcel_bytes) : routes_{Route(parcel_bytes), Route(parcel_bytes)} {}

  static u64 device_bytes_for(u64 parcel_bytes) { return 2 * parcel_bytes; }
  u64 parcel_bytes() const { return routes_[0].room.bytes(); }

  void deliver(u64 parcels, const Pack& pack, const Receive& receive);

  /// For output whose slices differ in size. `starts`, on the device, has the number of items
  /// before each slice and then the total. A slice must fit in a parcel.
  void deliver_slices(DeviceSpan<const u32> starts, u32 item_bytes, const WriteSlices& write,
                      const Receive& receive);

 private:
  struct Route {
    explicit Route(u64 bytes) : room(bytes), landing(bytes) {}

    DeviceBuffer<u8> room;
    PinnedBuffer landing;
    Stream stream;
    u64 bytes_under_way = 0;
  };

  std::array<Route, 2> routes_;
};

}  // namespace warpsieve::gpu
