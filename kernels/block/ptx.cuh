// Single instructions that CUDA C++ has no name for, or that the compiler will not choose itself.
// The tests' shim has its own version of this file.
#pragma once

#include "math/integers.hpp"

namespace warpsieve::gpu {

__device__ inline void prefetch_to_l2(const void* memory) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(memory));
}

/// `mask ? ones : zeros`, bit by bit.
__device__ inline u32 select_bits(u32 mask, u32 ones, u32 zeros) {
  u32 result;
  asm("lop3.b32 %0, %1, %2, %3, 0xca;" : "=r"(result) : "r"(mask), "r"(ones), "r"(zeros));
  return result;
}

/// Adds the value of the lane `distance` below, if there is one. The shuffle itself says whether.
__device__ inline u32 add_from_below(u32 value, u32 distance) {
  asm volatile(
      "{ .reg .u32 below; .reg .pred exists;"
      "  shfl.sync.up.b32 below|exists, %0, %1, 0, 0xffffffff;"
      "  @exists add.u32 %0, %0, below; }"
      : "+r"(value)
      : "r"(distance));
  return value;
}

/// Shared memory by its own 32-bit addresses. A pointer would cost an addition at every mark.
__device__ inline u32 shared_address(const void* memory) {
  return static_cast<u32>(__cvta_generic_to_shared(memory));
}

__device__ inline void shared_or(u32 address, u32 bits) {
  asm volatile("red.shared.or.b32 [%0], %1;" : : "r"(address), "r"(bits));
}

__device__ inline void shared_store_byte(u32 address, u32 value) {
  asm volatile("st.shared.u8 [%0], %1;" : : "r"(address), "r"(value));
}

}  // namespace warpsieve::gpu
