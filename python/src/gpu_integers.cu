#include "python/src/gpu_integers.hpp"

#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/memory.hpp"

namespace warpsieve::gpu {
namespace {

template <class T>
__global__ void count_each_above(DeviceSpan<const T> numbers, T most, u64* count) {
  u64 own = 0;
  for (u64 i = thread_index_in_grid(); i < numbers.size; i += threads_in_grid()) {
    own += numbers.data[i] > most ? 1 : 0;
  }
  warp_add_to(count, own);
}

template <class From, class To>
__global__ void convert_each(DeviceSpan<const From> numbers, To* copy) {
  for (u64 i = thread_index_in_grid(); i < numbers.size; i += threads_in_grid()) {
    copy[i] = static_cast<To>(numbers.data[i]);
  }
}

}  // namespace

template <class T>
u64 count_above(DeviceSpan<const T> numbers, T most, StreamHandle stream) {
  DeviceBuffer<u64> count(1);
  count.zero(stream);
  launch(count_each_above<T>, grid_for_items(numbers.size, current_device_limits()), stream,
         numbers, most, count.data());
  return count.read(0, stream);
}

template <class From, class To>
void convert(DeviceSpan<const From> numbers, To* copy, StreamHandle stream) {
  launch(convert_each<From, To>, grid_for_items(numbers.size, current_device_limits()), stream,
         numbers, copy);
}

template u64 count_above(DeviceSpan<const u32>, u32, StreamHandle);
template u64 count_above(DeviceSpan<const u64>, u64, StreamHandle);
template void convert(DeviceSpan<const u32>, u64*, StreamHandle);
template void convert(DeviceSpan<const u64>, u32*, StreamHandle);

}  // namespace warpsieve::gpu
