// This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "questions/race/swing.hpp"

namespace warpsieve::gpu {

/// Writes the swing of each of the bits' tiles.
void find_swings(const PrimeBits& bits, races::ClassMasks classes, u32 tile_words,
                 races::ShortSwing* swings, const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
