// What the instructions of kernels/block/ptx.cuh do.
#pragma once

#include <cstdlib>

#include <cuda_runtime.h>

#include "kernels/runtime/launch.cuh"
#include "math/integers.hpp"
#include "shim/machine.hpp"

namespace warpsieve::gpu {

inline void prefetch_to_l2(const void* /*memory*/) {}

inline u32 select_bits(u32 mask, u32 ones, u32 zeros) { return (mask & ones) | (~mask & zeros); }

template <u32 Bits>
u32 shift_small_right(u32 value) {
  if (value >> 24 != 0) std::abort();  // a GPU would give a wrong result
  return value >> Bits;
}

inline u32 add_from_below(u32 value, u32 distance) {
  const u32 below = __shfl_up_sync(kMaxU32, value, distance);
  return threadIdx.x % 32 >= distance ? value + below : value;
}

// Not zero, as on a GPU, where other variables come first.
inline constexpr u32 kFirstSharedAddress = 1024 + 128;

inline u32 shared_address(const void* memory) {
  return static_cast<u32>(static_cast<const u8*>(memory) - shared_memory<u8>()) +
         kFirstSharedAddress;
}

inline u32& shared_word(u32 address) {
  return *reinterpret_cast<u32*>(shared_memory<u8>() + (address - kFirstSharedAddress));
}

inline void shared_or(u32 address, u32 bits) {
  if (shim::marks++ < shim::first_lost_mark) shared_word(address) |= bits;
}
inline void shared_add(u32 address, u32 term) { shared_word(address) += term; }
inline void shared_add_one(u32 address) { ++shared_word(address); }
inline u32 shared_increment(u32 address) { return shared_word(address)++; }
inline void shared_store(u32 address, u32 value) { shared_word(address) = value; }

inline u64 shared_load_pair(u32 base, u32 index) {
  return shared_memory<u64>()[(base + 8 * index - kFirstSharedAddress) / 8];
}

inline i32 shared_load_short(u32 address) {
  return shared_memory<i16>()[(address - kFirstSharedAddress) / 2];
}

inline void shared_store_byte(u32 address, u32 value) {
  shared_memory<u8>()[address - kFirstSharedAddress] = static_cast<u8>(value);
}

}  // namespace warpsieve::gpu
