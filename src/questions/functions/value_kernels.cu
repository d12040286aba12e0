#include "questions/functions/value_kernels.hpp"

#include "kernels/block/block.cuh"
#include "kernels/block/wide_total.cuh"
#include "kernels/runtime/launch.cuh"
#include "sieve/functions/device_sieve.cuh"

namespace warpsieve::functions {
namespace {

using namespace gpu;

// A warp adds so many values at a time. A lane's share of narrow ones fits 31 bits.
constexpr u32 kWarpValues = 1 << 14;

// The least values are counted in shared memory.
constexpr u32 kSharedCounts = 1024;

struct WholeWords {
  u32 bytes_before;
  u32 count;
};

__device__ WholeWords whole_words_in(const i8* bytes, u32 size) {
  const u32 before = std::min(static_cast<u32>(-reinterpret_cast<std::uintptr_t>(bytes) % 4), size);
  return {before, (size - before) / 4};
}

template <class F>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    write_values(const __grid_constant__ SieveLaunch launch, typename F::Value* values) {
  using Cell = typename F::Cell;
  const Segment segment = sieve_segment<F>(launch, shared_memory<Cell>());
  values += segment.first_row - launch.grid.first_row;
  const auto write_singly = [&](u32 first, u32 end) {
    for (u32 cell = first + threadIdx.x; cell < end; cell += blockDim.x) {
      const u64 n = segment.first_row + cell;
      values[cell] = F::value(shared_memory<Cell>()[cell], n, least_whole_sum(n));
    }
  };
  if constexpr (sizeof(Cell) != 1) {
    write_singly(0, segment.size);
  } else {
    const auto [head, words] = whole_words_in(values, segment.size);
    const u32* const cells = shared_memory<u32>();
    for (u32 word = threadIdx.x; word < words; word += blockDim.x) {
      const u32 four = shift_pair(cells[word], cells[word + (head != 0 ? 1 : 0)], 8 * head);
      reinterpret_cast<u32*>(values + head)[word] =
          F::four_values(four, least_whole_sum(segment.first_row + u64{4} * word));
    }
    write_singly(0, head);
    write_singly(head + 4 * words, segment.size);
  }
}

// Each lane gets its share of the sum.
template <class Value>
__device__ auto add_in_warp(const Value* values, u32 size) {
  std::conditional_t<sizeof(Value) <= sizeof(i32), i32, u128> sum = 0;
  const auto add_singly = [&](u32 first, u32 end) {
#pragma unroll 8
    for (u32 i = first + lane_index(); i < end; i += kWarpSize) sum += values[i];
  };
  if constexpr (sizeof(Value) != 1) {
    add_singly(0, size);
  } else {
    const auto [head, words] = whole_words_in(values, size);
#pragma unroll 8
    for (u32 i = lane_index(); i < words; i += kWarpSize) {
      const u32 raised = reinterpret_cast<const u32*>(values + head)[i] ^ 128 * kOnePerByte<u32>;
      sum += static_cast<i32>(__dp4a(raised, kOnePerByte<u32>, 0U)) - 4 * 128;
    }
    add_singly(0, head);
    add_singly(head + 4 * words, size);
  }
  return sum;
}

template <class Value>
__global__ void add_values(const Value* values, Range numbers, const u64* stops, u32 count,
                           LimbTotal* totals) {
  const u64 size = numbers.stop - numbers.start + 1;
  for (u64 first = u64{warp_index_in_grid()} * kWarpValues; first < size;
       first += u64{warps_in_grid()} * kWarpValues) {
    u32 index = 0;
    for (u32 step = 1U << 31; step != 0; step /= 2)
      index += step <= count - index && stops[index + step - 1] < numbers.start + first ? step : 0;
    const u64 end = std::min(first + kWarpValues, size);
    for (u64 from = first, to = 0; from < end; from = to, ++index) {
      to = std::min(end, stops[index] - numbers.start + 1);
      warp_add_to(totals[index],
                  static_cast<u128>(add_in_warp(values + from, static_cast<u32>(to - from))));
    }
  }
}

template <class Value>
__global__ void count_values(const Value* values, u64 size, u32* counts) {
  u32* const own = shared_memory<u32>();
  block_clear(own, kSharedCounts * sizeof(u32));
  __syncthreads();
  for (u64 i = thread_index_in_grid(); i < size; i += threads_in_grid()) {
    const auto index = static_cast<u32>(values[i] + 1);
    index < kSharedCounts ? atomicAdd(own + index, 1) : atomicAdd(counts + index, 1);
  }
  __syncthreads();
  for (u32 i = threadIdx.x; i < kSharedCounts; i += blockDim.x) {
    if (own[i] != 0) atomicAdd(counts + i, own[i]);
  }
}

}  // namespace

void launch_values(Function function, u64 stop, const SieveLaunch& sieve, void* values,
                   StreamHandle stream) {
  with_function(function, stop, [&]<class F>() {
    launch(write_values<F>,
           {sieve.grid.segments(), sieve.threads, sieve.grid.length * sizeof(typename F::Cell)},
           stream, sieve, static_cast<typename F::Value*>(values));
  });
}

void launch_sums(const DeviceValues& values, const u64* stops, u32 count, LimbTotal* totals,
                 const DeviceLimits& limits, StreamHandle stream) {
  const u64 warps = (values.numbers.stop - values.numbers.start) / kWarpValues + 1;
  with_value_type(values.bytes, [&]<class Value>() {
    launch(add_values<Value>, grid_for_items(warps * kWarpSize, limits), stream,
           static_cast<const Value*>(values.data), values.numbers, stops, count, totals);
  });
}

void launch_counts(const DeviceValues& values, u32* counts, const DeviceLimits& limits,
                   StreamHandle stream) {
  const u64 size = values.numbers.stop - values.numbers.start + 1;
  gpu::Grid grid = grid_for_items(size, limits);
  grid.shared_bytes = kSharedCounts * sizeof(u32);
  values.bytes == 1
      ? launch(count_values<i8>, grid, stream, static_cast<const i8*>(values.data), size, counts)
      : launch(count_values<i32>, grid, stream, static_cast<const i32*>(values.data), size, counts);
}

}  // namespace warpsieve::functions
