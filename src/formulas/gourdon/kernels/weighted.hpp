// The kernels of the weighted formula, as the host launches them. Each stands for the one of the
// same name in kernels.hpp. This header needs no CUDA.
#pragma once

#include "formulas/gourdon/kernels/kernels.hpp"
#include "formulas/gourdon/math/weighted_bits.hpp"

namespace warpsieve::gpu {

/// A weight's Records have a WideSum for each class, and one of these for each stage and class.
template <class W>
struct ClassRecord {
  typename W::Part count;
  typename W::Part weight;
};

/// The rows of a segment of the hard leaves that each lane sums. They take about 8 KiB, and as they
/// are odd, no two lanes read the same bank.
template <class W>
inline constexpr u32 kLaneRows = W::kPower == 0 ? 15 : 17 - 4 * std::min(W::kPower* W::kSides, 3U);

/// The shared memory of a row of primes.
template <class W>
inline constexpr u32 kPrimeRowBytes = sizeof(u64) + sizeof(gourdon::Moments<W>);

struct Weighted {
  gourdon::Weight weight;
  gourdon::WeightTables tables;
  gourdon::SegmentShape shape;
};

/// Fills the list's `running`. It has at most `most_primes`.
void make_running_weights(const Weighted& weighted, const gourdon::PrimeList& primes,
                          u64 most_primes, const DeviceLimits& limits, StreamHandle stream);

void carry_counts(const Weighted& weighted, const Records& records, const DeviceLimits& limits,
                  StreamHandle stream);

void sum_constants(const Weighted& weighted, const EasyTables& tables, u64 low, u64 high,
                   const Records& records, const DeviceLimits& limits, StreamHandle stream);

void sum_easy_leaves(const Weighted& weighted, const EasyTables& tables, const PrimeBits& bits,
                     const EasyTask* tasks, const Records& records, const DeviceLimits& limits,
                     StreamHandle stream);

void sum_hard_leaves(const Weighted& weighted, const HardTables& tables, const HardTask* tasks,
                     const Records& records, StreamHandle stream);

void sum_ordinary_leaves(const Weighted& weighted, const HardTables& tables, u64 low, u64 high,
                         const Records& records, const DeviceLimits& limits, StreamHandle stream);

/// There is a task for each segment of the shape.
void sum_p2_counts(const Weighted& weighted, u128 x, const PrimeBits& places,
                   const PrimeBits& divisors, const Records& records, const DeviceLimits& limits,
                   StreamHandle stream);

}  // namespace warpsieve::gpu
