// The column sort within given limits, for arguments that have been checked.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"

namespace warpsieve::gpu {

/// Row-major, on the device.
template <class Key>
struct Matrix {
  Key* keys = nullptr;
  u32 rows = 0;
  u64 columns = 0;
};

/// For keys of 32 and of 64 bits.
template <class Key>
void sort_columns(Matrix<Key> matrix, const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
