// An epilogue turns a block's survivors into a result. Each thread has its own copy, which gets
// add(survivors) for each of the thread's words and then finish().
#pragma once

#include "kernels/block/warp.cuh"
#include "math/primality/is_prime.hpp"

namespace warpsieve::gpu {

/// A word of a segment. Bit j is set if first_number + j·stride survived.
struct Survivors {
  u32 bits;
  u32 segment;
  u32 word;
  u64 first_number;
  u32 stride;
};

struct Count {
  u64* total;
  u32 count = 0;

  __device__ void add(const Survivors& survivors) { count += __popc(survivors.bits); }

  __device__ void finish() const { warp_add_to(total, count); }
};

struct Store {
  u32* planes;
  u32 words_per_segment;
  u64* checksum;
  u32 sum = 0;

  __device__ void add(const Survivors& survivors) {
    sum += survivors.bits;
    planes[u64{survivors.segment} * words_per_segment + survivors.word] = survivors.bits;
  }

  __device__ void finish() const {
    if (checksum != nullptr) warp_add_to(checksum, sum);
  }
};

/// The loops that call this are unrolled, and it is long.
__attribute__((noinline)) __device__ inline u32 bits_that_test_prime(u32 bits, u64 first_number,
                                                                     u32 stride) {
  for (u32 untested = bits; untested != 0; untested &= untested - 1) {
    const u32 bit = lowest_bit(untested);
    if (!is_prime(first_number + u64{bit} * stride)) bits ^= 1U << bit;
  }
  return bits;
}

/// Passes on to another epilogue only the survivors that test prime.
template <class Epilogue>
struct Tested {
  Epilogue epilogue;

  __device__ void add(Survivors survivors) {
    survivors.bits = bits_that_test_prime(survivors.bits, survivors.first_number, survivors.stride);
    epilogue.add(survivors);
  }

  __device__ void finish() const { epilogue.finish(); }
};

}  // namespace warpsieve::gpu
