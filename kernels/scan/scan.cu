#include "kernels/scan/scan.hpp"

#include "kernels/block/block.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::gpu {
namespace {

__global__ void __launch_bounds__(kMaxThreadsPerBlock) scan_in_one_block(u32* counts, u32 size) {
  // In pieces, so that neighbouring threads read neighbouring counts.
  const u32 piece_size = 4 * blockDim.x;
  u32 total = 0;
  for (u32 first = 0; first < size; first += piece_size) {
    u32* piece = counts + first;
    const u32 own_size = min(piece_size, size - first);
    const u32 piece_total = block_exclusive_scan(piece, own_size);
    for (u32 i = threadIdx.x; i < own_size; i += blockDim.x) piece[i] += total;
    total += piece_total;
  }
  if (threadIdx.x == 0) counts[size] = total;
}

}  // namespace

void scan_counts(u32* counts, u32 size, const DeviceLimits& limits, StreamHandle stream) {
  launch(scan_in_one_block, {1, limits.threads_per_block}, stream, counts, size);
}

}  // namespace warpsieve::gpu
