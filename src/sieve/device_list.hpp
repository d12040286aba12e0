#pragma once

#include <fmt/core.h>

#include "math/integers.hpp"
#include "warpsieve/device.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {

/// Numbers that are written to a caller's device memory, on the caller's stream.
struct DeviceList {
  DeviceSpan<u64> room;
  CudaStream stream = nullptr;
  u64 size = 0;

  /// Returns the place for this many more.
  u64* grow(u64 count) {
    if (count > room.size - size) {
      throw RequestError(fmt::format("the array holds {} primes, and the range has at least {}",
                                     room.size, size + count));
    }
    size += count;
    return room.data + (size - count);
  }
};

}  // namespace warpsieve
