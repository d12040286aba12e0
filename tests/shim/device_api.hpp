// The parts of CUDA C++ that the kernels use, under CUDA's own names. Fibers never preempt one
// another, so plain operations are atomic.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "shim/fibers.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __global__
#define __device__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ inline
#define __shared__ thread_local
#define __launch_bounds__(...)
#define __grid_constant__
#define __constant__

struct dim3 {
  constexpr dim3(unsigned size = 1) : x(size) {}  // NOLINT(google-explicit-constructor)
  unsigned x;
};

struct alignas(16) uint4 {
  unsigned x, y, z, w;
};

inline thread_local dim3 threadIdx, blockIdx, blockDim, gridDim;

using std::max;
using std::min;

inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __clz(int bits) { return std::countl_zero(static_cast<unsigned>(bits)); }
inline int __ffs(int bits) {
  return bits == 0 ? 0 : std::countr_zero(static_cast<unsigned>(bits)) + 1;
}

inline unsigned __umulhi(unsigned first, unsigned second) {
  return static_cast<unsigned>(std::uint64_t{first} * second >> 32);
}

inline unsigned __dp4a(unsigned first, unsigned second, unsigned sum) {
  for (; first != 0; first >>= 8, second >>= 8) sum += (first & 0xff) * (second & 0xff);
  return sum;
}

inline unsigned __viaddmin_u32(unsigned first, unsigned second, unsigned most) {
  return std::min(first + second, most);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) << shift % 32 >> 32);
}

inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> (shift < 32 ? shift : 32));
}

inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift >= 32 ? low : __funnelshift_l(low, high, shift);
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32 | low) >> shift % 32);
}

template <class T>
T atomicAdd(T* target, std::type_identity_t<T> value) {
  return std::exchange(*target, *target + value);
}

inline unsigned atomicInc(unsigned* target, unsigned last) {
  return std::exchange(*target, *target >= last ? 0 : *target + 1);
}

template <class T>
T atomicOr(T* target, std::type_identity_t<T> value) {
  return std::exchange(*target, *target | value);
}

template <class T>
T atomicAnd(T* target, std::type_identity_t<T> value) {
  return std::exchange(*target, *target & value);
}

template <class T>
T atomicMin(T* target, std::type_identity_t<T> value) {
  return std::exchange(*target, std::min(*target, value));
}

template <class T>
T atomicMax(T* target, std::type_identity_t<T> value) {
  return std::exchange(*target, std::max(*target, value));
}

template <class T>
T atomicCAS(T* target, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return std::exchange(*target, *target == expected ? value : *target);
}

template <class T>
T atomicExch(T* target, std::type_identity_t<T> value) {
  return std::exchange(*target, value);
}

inline void __syncthreads() { shim::meet_block(false); }
inline int __syncthreads_or(bool vote) { return shim::meet_block(vote) ? 1 : 0; }
inline void __syncwarp() { shim::meet_warp(0); }

template <class T>
T __shfl_sync(unsigned /*all lanes*/, T value, int lane) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(value));
  std::memcpy(&value, &shim::meet_warp(bits)[lane % 32], sizeof(value));
  return value;
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int distance) {
  return __shfl_sync(mask, value, static_cast<int>(threadIdx.x % 32) ^ distance);
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance) {
  const unsigned lane = threadIdx.x % 32;
  return __shfl_sync(mask, value, static_cast<int>(lane >= distance ? lane - distance : lane));
}

inline unsigned __ballot_sync(unsigned /*all lanes*/, bool vote) {
  const shim::WarpValues& votes = shim::meet_warp(vote ? 1 : 0);
  unsigned bits = 0;
  for (unsigned lane = 0; lane < 32; ++lane) bits |= static_cast<unsigned>(votes[lane]) << lane;
  return bits;
}

inline int __all_sync(unsigned mask, bool vote) {
  return __ballot_sync(mask, vote) == mask ? 1 : 0;
}
inline int __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0 ? 1 : 0; }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
