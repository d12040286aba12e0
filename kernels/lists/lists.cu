#include "kernels/lists/lists.hpp"

#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "math/primality/is_prime.hpp"

namespace warpsieve::gpu {
namespace {

template <class Number>
__global__ void test_each(DeviceSpan<const Number> numbers, u8* answers) {
  for (u64 i = thread_index_in_grid(); i < numbers.size; i += threads_in_grid()) {
    answers[i] = is_wide_prime(numbers.data[i]) ? 1 : 0;
  }
}

}  // namespace

template <class Number>
void test_numbers(DeviceSpan<const Number> numbers, u8* answers, const DeviceLimits& limits,
                  StreamHandle stream) {
  launch(test_each<Number>, grid_for_items(numbers.size, limits), stream, numbers, answers);
}

template void test_numbers(DeviceSpan<const u64>, u8*, const DeviceLimits&, StreamHandle);
template void test_numbers(DeviceSpan<const u128>, u8*, const DeviceLimits&, StreamHandle);

}  // namespace warpsieve::gpu
