#pragma once

#include <vector>

#include "kernels/runtime/device.hpp"

namespace warpsieve::test {

/// The current device with its shared memory capped.
gpu::DeviceLimits with_shared_kib(u32 kib);

/// The current device as it is, and capped like the smaller cards.
std::vector<gpu::DeviceLimits> all_shared_sizes();

}  // namespace warpsieve::test
