#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "matches/windows.hpp"

namespace warpsieve::gpu {
namespace {

__global__ void write_each(const __grid_constant__ MemberTable table, DeviceSpan<const u64> indices,
                           u64* members) {
  if (thread_index_in_grid() < indices.size)
    table.write({indices.data + thread_index_in_grid(), 1},
                members + thread_index_in_grid() * table.size());
}

}  // namespace

void write_members(const MemberTable& table, DeviceSpan<const u64> indices, u64* members,
                   StreamHandle stream) {
  constexpr u32 kThreads = 64;
  launch(write_each, {divide_up(indices.size, kThreads), kThreads}, stream, table, indices,
         members);
}

}  // namespace warpsieve::gpu
