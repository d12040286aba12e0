#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"

namespace warpsieve::gpu {

/// Replaces each of `size` counts by the sum of those before it, and puts the total after them.
/// One block does it all, which suits up to a million or so.
void scan_counts(u32* counts, u32 size, const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
