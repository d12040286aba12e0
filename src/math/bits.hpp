// Bit counting for code that both the host and the device compile.
#pragma once

#include "math/integers.hpp"

#ifdef __CUDACC__
#define WARPSIEVE_PORTABLE __host__ __device__ inline
#else
#define WARPSIEVE_PORTABLE inline
#endif

namespace warpsieve {

// The last two need a set bit.
#ifdef __CUDA_ARCH__
WARPSIEVE_PORTABLE u32 count_ones(u64 bits) { return __popcll(bits); }
WARPSIEVE_PORTABLE u32 lowest_one(u64 bits) { return __ffsll(bits) - 1; }
WARPSIEVE_PORTABLE u32 highest_one(u64 bits) { return 63 - __clzll(bits); }
#else
WARPSIEVE_PORTABLE u32 count_ones(u64 bits) { return __builtin_popcountll(bits); }
WARPSIEVE_PORTABLE u32 lowest_one(u64 bits) { return __builtin_ctzll(bits); }
WARPSIEVE_PORTABLE u32 highest_one(u64 bits) { return 63 - __builtin_clzll(bits); }
#endif

}  // namespace warpsieve
