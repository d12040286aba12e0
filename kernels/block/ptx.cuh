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

/// `value >> Bits`, for a value below 2^24. Such a word is also a tiny float in proportion to it,
/// so the floating-point units can do this while the integer ones are busy.
template <u32 Bits>
__device__ u32 shift_small_right(u32 value) {
  float result;
  asm("mul.rz.f32 %0, %1, %2;"
      : "=f"(result)
      : "f"(__uint_as_float(value)), "f"(1.0F / (1 << Bits)));
  return __float_as_uint(result);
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

__device__ inline void shared_add(u32 address, u32 term) {
  asm volatile("red.shared.add.u32 [%0], %1;" : : "r"(address), "r"(term));
}

__device__ inline void shared_add_one(u32 address) {
  asm volatile("red.shared.add.u32 [%0], 1;" : : "r"(address));
}

/// The same, but it returns the old value.
__device__ inline u32 shared_increment(u32 address) {
  u32 old;
  asm volatile("atom.shared.add.u32 %0, [%1], 1;" : "=r"(old) : "r"(address));
  return old;
}

__device__ inline i32 shared_load_short(u32 address) {
  i32 value;
  asm volatile("ld.shared.s16 %0, [%1];" : "=r"(value) : "r"(address));
  return value;
}

/// Reads the pair of words at `base + 8·index`. The compiler would take a third instruction.
__device__ inline u64 shared_load_pair(u32 base, u32 index) {
  u64 pair;
  asm volatile("{ .reg .u32 at; mad.lo.u32 at, %2, 8, %1; ld.shared.u64 %0, [at]; }"
               : "=l"(pair)
               : "r"(base), "r"(index));
  return pair;
}

__device__ inline void shared_store(u32 address, u32 value) {
  asm volatile("st.shared.u32 [%0], %1;" : : "r"(address), "r"(value));
}

__device__ inline void shared_store_byte(u32 address, u32 value) {
  asm volatile("st.shared.u8 [%0], %1;" : : "r"(address), "r"(value));
}

}  // namespace warpsieve::gpu
