// The easy leaves. A block holds π for one interval in shared memory, and looks up all its leaves.
#pragma once

#include "formulas/gourdon/kernels/records.hpp"
#include "formulas/gourdon/math/easy_leaves.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {

struct EasyTables {
  gourdon::Parameters parameters;
  u64 cube_root = 0;
  gourdon::NumberList primes;
  gourdon::EasyPrime* easy_primes = nullptr;  // by their index, up to the cube root
  u64 most_narrow_divisor = 0;
};

/// An interval with many leaves is shared by `slices` tasks, which take its primes in turn.
struct EasyTask {
  gourdon::Interval interval;
  u32 prime_after;  // only the primes from here to `prime_last` can have leaves in it
  u32 prime_last;
  u32 slice;
  u32 slices;
};

/// Fills `easy_primes`.
void make_easy_primes(const EasyTables& tables, const DeviceLimits& limits, StreamHandle stream);

/// Adds gourdon::constant_of() for the primes in (low, high].
void sum_constants(const EasyTables& tables, u64 low, u64 high, const Records& records,
                   const DeviceLimits& limits, StreamHandle stream);

/// The tasks lie within the bits, and none is wider than `width`.
void sum_easy_leaves(const EasyTables& tables, const PrimeBits& bits, const EasyTask* tasks,
                     u32 width, const Records& records, const DeviceLimits& limits,
                     StreamHandle stream);

}  // namespace warpsieve::gpu
