#include "lists/lists.hpp"

#include "block/warp.cuh"
#include "math/primality.hpp"
#include "runtime/launch.cuh"

namespace warpsieve::gpu {
namespace {

__global__ void test_each(DeviceSpan<const u64> numbers, u8* answers) {
  for (u64 i = thread_index_in_grid(); i < numbers.size; i += threads_in_grid()) {
    answers[i] = is_prime(numbers.data[i]) ? 1 : 0;
  }
}

__global__ void drop_each_unmatched(DeviceSpan<const u64> entries, u32* places) {
  for (u64 i = thread_index_in_grid(); i < entries.size; i += threads_in_grid()) {
    if (entries.data[i] != kMaxU64) places[i] = kMaxU32;
  }
}

}  // namespace

void test_numbers(DeviceSpan<const u64> numbers, u8* answers, const DeviceLimits& limits,
                  StreamHandle stream) {
  launch(test_each, grid_for_items(numbers.size, limits), stream, numbers, answers);
}

void drop_unmatched(DeviceSpan<const u64> entries, u32* places, const DeviceLimits& limits,
                    StreamHandle stream) {
  launch(drop_each_unmatched, grid_for_items(entries.size, limits), stream, entries, places);
}

}  // namespace warpsieve::gpu
