#pragma once

#include <cstddef>

namespace shim {

// A small GPU keeps the tests quick. Three warps, because code should not count on a power of two.
inline constexpr int kMultiprocessors = 3;
inline constexpr int kThreadsPerBlock = 96;

/// The GPU and driver that the shim pretends to have. A test may change them.
struct Machine {
  int driver_version = 13000;
  int devices = 1;
  int capability = 90;
  bool has_kernel_code = true;
  bool is_taken = false;  // so that no context can be made
  bool is_integrated = false;
  std::size_t memory_bytes = std::size_t{4} << 30;
  std::size_t rival_bytes = 0;  // another process takes so many more each time that we have asked

  /// Each counts down, and the call that takes it to 0 fails.
  std::size_t failing_launch = 0;
  std::size_t failing_allocation = 0;
  std::size_t lost_launch = 0;  // which reports no error

  std::size_t allocated_bytes = 0;
  std::size_t peak_allocated_bytes = 0;
  std::size_t launches = 0;
  int open_streams = 0;
  unsigned devices_with_context = 0;  // a bit for each; as in CUDA 12, cudaSetDevice() creates one
};

Machine& machine();

/// Marks in shared memory are counted, and are lost from this count on.
inline std::size_t marks = 0;
inline std::size_t first_lost_mark = ~std::size_t{0};

}  // namespace shim
