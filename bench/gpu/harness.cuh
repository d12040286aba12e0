// Making inputs, timing, and comparing answers. All work goes to the default stream.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/memory.hpp"
#include "platform/stopwatch.hpp"

namespace warpsieve::bench {

using gpu::DeviceBuffer;

/// A well-mixed number for each seed.
constexpr u64 scramble(u64 seed) {
  for (int round = 0; round < 3; ++round) seed = (seed ^ seed >> 29) * 0xd1342543de82ef95 + 1;
  return seed ^ seed >> 32;
}

template <class Action>
__global__ void run_for_each(u64 count, Action action) {
  for (u64 i = gpu::thread_index_in_grid(); i < count; i += gpu::threads_in_grid()) action(i);
}

template <class Action>
void for_each_index(u64 count, Action action) {
  gpu::launch(run_for_each<Action>, gpu::grid_for_items(count, gpu::current_device_limits()),
              nullptr, count, action);
}

template <class T, class ValueAt>
struct Fill {
  T* values;
  ValueAt value_at;
  __device__ void operator()(u64 i) const { values[i] = static_cast<T>(value_at(i)); }
};

template <class T, class ValueAt>
void fill(const DeviceBuffer<T>& buffer, ValueAt value_at) {
  for_each_index(buffer.size(), Fill<T, ValueAt>{buffer.data(), value_at});
}

struct Strided {
  u32 stride;
  constexpr u64 operator()(u64 i) const { return i * stride; }
};

struct Random {
  u64 seed;
  constexpr u64 operator()(u64 i) const { return scramble(i + (seed << 40)); }
};

template <class T>
struct CountDifferences {
  const T* left;
  const T* right;
  u32* count;
  __device__ void operator()(u64 i) const {
    if (left[i] != right[i]) atomicAdd(count, 1);
  }
};

template <class T>
u32 differences(const DeviceBuffer<T>& left, const DeviceBuffer<T>& right) {
  DeviceBuffer<u32> count(1);
  count.zero(nullptr);
  for_each_index(left.size(), CountDifferences<T>{left.data(), right.data(), count.data()});
  return count.read(0, nullptr);
}

template <class T>
void require_equal(const DeviceBuffer<T>& left, const DeviceBuffer<T>& right) {
  if (differences(left, right) != 0) throw std::runtime_error("the answers differ");
}

/// The median of seven runs, from the call until the work is done. `prepare` is not timed.
template <class Prepare, class Work>
double milliseconds(Prepare prepare, Work work) {
  std::array<double, 7> times{};
  for (double& time : times) {
    prepare();
    gpu::check(cudaStreamSynchronize(nullptr), "prepare");
    const Stopwatch stopwatch;
    work();
    gpu::check(cudaStreamSynchronize(nullptr), "finish");
    time = 1000 * stopwatch.seconds();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

template <class Work>
double milliseconds(Work work) {
  return milliseconds([] {}, work);
}

inline std::string power_of_two(u32 power) { return "2^" + std::to_string(power); }

inline void print_heading(const char* job, const char* baseline) {
  std::printf("| %s | %s, ms | warpsieve, ms | times faster |\n|---|--:|--:|--:|\n", job, baseline);
}

inline void print_row(const std::string& job, double baseline, double ours) {
  std::printf("| %s | %.3g | %.3g | %.1f |\n", job.c_str(), baseline, ours, baseline / ours);
}

}  // namespace warpsieve::bench
