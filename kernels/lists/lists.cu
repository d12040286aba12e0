#include "kernels/lists/lists.hpp"

#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "math/primality/is_prime.hpp"

namespace warpsieve::gpu {
namespace {

__global__ void test_each(DeviceSpan<const u64> numbers, u8* answers) {
  for (u64 i = thread_index_in_grid(); i < numbers.size; i += threads_in_grid()) {
    answers[i] = is_prime(numbers.data[i]) ? 1 : 0;
  }
}

}  // namespace

void test_numbers(DeviceSpan<const u64> numbers, u8* answers, const DeviceLimits& limits,
                  StreamHandle stream) {
  launch(test_each, grid_for_items(numbers.size, limits), stream, numbers, answers);
}

}  // namespace warpsieve::gpu
