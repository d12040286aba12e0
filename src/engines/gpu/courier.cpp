#include "engines/gpu/courier.hpp"

#include <algorithm>
#include <vector>

namespace warpsieve::gpu {

void Courier::deliver(u64 parcels, const Pack& pack, const Receive& receive) {
  const auto send = [&](u64 parcel) {
    if (parcel >= parcels) return;
    Route& route = routes_[parcel % routes_.size()];
    const DeviceSpan<const u8> packed = pack(parcel, route.room.data(), route.stream.handle());
    queue_copy(route.landing.data(), packed.data, packed.size, route.stream.handle());
    route.bytes_under_way = packed.size;
  };
  try {
    send(0);
    for (u64 parcel = 0; parcel < parcels; ++parcel) {
      send(parcel + 1);
      const Route& route = routes_[parcel % routes_.size()];
      route.stream.synchronize();
      receive(parcel, {route.landing.data(), route.bytes_under_way});
    }
  } catch (...) {
    for (const Route& route : routes_) route.stream.synchronize();  // it reads the caller's memory
    throw;
  }
}

void Courier::deliver_slices(DeviceSpan<const u32> starts, u32 item_bytes, const WriteSlices& write,
                             const Receive& receive) {
  std::vector<u32> known(starts.size);
  copy_bytes(known.data(), starts.data, starts.size * sizeof(u32), routes_[0].stream.handle());
  std::vector<u32> cuts{0};
  while (known[cuts.back()] != known.back()) {
    const u64 reach = known[cuts.back()] + parcel_bytes() / item_bytes;
    cuts.push_back(static_cast<u32>(std::ranges::upper_bound(known, reach) - known.begin()) - 1);
  }
  const auto pack = [&](u64 parcel, void* room, StreamHandle stream) {
    write(cuts[parcel], cuts[parcel + 1], room, stream);
    const u64 items = known[cuts[parcel + 1]] - known[cuts[parcel]];
    return DeviceSpan<const u8>{static_cast<const u8*>(room), items * item_bytes};
  };
  deliver(cuts.size() - 1, pack, receive);
}

}  // namespace warpsieve::gpu
