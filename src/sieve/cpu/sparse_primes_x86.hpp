// VectorPath::mark_sparse and mark_roots, for each width of vector.
#pragma once

#include <span>

#include "math/patterns/roots.hpp"

#define WARPSIEVE_AVX2 [[gnu::target("avx2,bmi2,popcnt")]]
#define WARPSIEVE_AVX512 [[gnu::target("avx512f,bmi2,popcnt")]]

namespace warpsieve::cpu {

WARPSIEVE_AVX2 void mark_sparse_avx2(std::span<const SievingPrime> primes, u64 first, u8* bytes,
                                     u32 length);
WARPSIEVE_AVX512 void mark_sparse_avx512(std::span<const SievingPrime> primes, u64 first, u8* bytes,
                                         u32 length);

WARPSIEVE_AVX2 void mark_roots_avx2(const patterns::RootSpan& roots, u64 first, u8* bytes,
                                    u32 length);
WARPSIEVE_AVX512 void mark_roots_avx512(const patterns::RootSpan& roots, u64 first, u8* bytes,
                                        u32 length);

}  // namespace warpsieve::cpu
