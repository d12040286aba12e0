#include "bench/gpu/baselines.hpp"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <cub/device/device_segmented_sort.cuh>

#include "kernels/runtime/check.hpp"
#include "kernels/runtime/memory.hpp"

namespace warpsieve::bench {
namespace {

// Left to itself, Thrust would spend most of a tiny job in cudaMalloc.
struct ReusedMemory {
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    if (buffer.size() < static_cast<u64>(bytes)) buffer = gpu::DeviceBuffer<char>(bytes);
    return buffer.data();
  }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) {}

  gpu::DeviceBuffer<char> buffer;
};

auto policy() {
  static ReusedMemory memory;
  return thrust::cuda::par_nosync(memory);
}

}  // namespace

void thrust_sort(DeviceSpan<u32> keys) {
  thrust::sort(thrust::device, keys.data, keys.data + keys.size);
}

void thrust_sort(DeviceSpan<u64> keys) { thrust::sort(policy(), keys.data, keys.data + keys.size); }

void thrust_lower_bound(DeviceSpan<const u64> keys, DeviceSpan<const u64> queries, u32* bounds) {
  thrust::lower_bound(policy(), keys.data, keys.data + keys.size, queries.data,
                      queries.data + queries.size, bounds);
}

void thrust_sort_and_search(DeviceSpan<const u64> keys, DeviceSpan<const u64> queries, u8* found,
                            u64* room) {
  thrust::copy_n(policy(), keys.data, keys.size, room);
  thrust_sort(DeviceSpan<u64>{room, keys.size});
  thrust::binary_search(policy(), room, room + keys.size, queries.data, queries.data + queries.size,
                        found);
}

u64 cub_segmented_sort(const u32* keys, u32* sorted, const u32* offsets, u32 rows, u32 columns,
                       Scratch scratch) {
  gpu::check(cub::DeviceSegmentedSort::SortKeys(scratch.data, scratch.size, keys, sorted,
                                                rows * columns, columns, offsets, offsets + 1),
             "run CUB");
  return scratch.size;
}

}  // namespace warpsieve::bench
