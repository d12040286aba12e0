// Sums of p, 1/p and log p on the device. This header needs no CUDA.
#pragma once

#include "kernels/patterns/pattern_sieve.hpp"
#include "math/patterns/bins.hpp"
#include "math/prime_bits.hpp"
#include "questions/tally/terms.hpp"

namespace warpsieve::gpu {

/// Adds each prime's term to the sum for its step, from the range's first step on.
void sum_steps(const PrimeBits& bits, Summand summand, u64 step, sums::LimbSums* steps,
               const DeviceLimits& limits, StreamHandle stream);

struct MemberSums {
  DeviceSpan<const patterns::Member> members;
  std::optional<Summand> summand;  // with none, a match adds 1
  sums::LimbSums* totals;
};

/// Adds each match to the total of its bin. There are totals only for the bins that are `held`, and
/// other matches are passed over. `greatest` chooses the arithmetic.
void sum_by_bin(IndexList indices, const MemberSums& sums, const patterns::Bins& bins, Range held,
                u128 greatest, const DeviceLimits& limits, StreamHandle stream);

/// Adds the survivors of a complete sieve below 2^64 to one total, with no list between. It needs a
/// summand.
void sum_pattern_survivors(const PatternLaunch& sieve, const MemberSums& sums, StreamHandle stream);

}  // namespace warpsieve::gpu
