// Walks along the divisors of leaves: a run of one list, or the primes of P2.
#pragma once

#include <array>

#include "formulas/gourdon/math/division.hpp"
#include "kernels/block/warp.cuh"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {

/// Takes as many whole steps of a run as there are. Several loads at a time hide the memory's
/// delay.
template <u32 Loads, class Load, class Leaf>
__device__ void add_steps(u32& begin, u32 end, Load load, Leaf leaf, i64& sum) {
#pragma unroll 1
  for (; end - begin >= Loads * kWarpSize; begin += Loads * kWarpSize) {
    const u64 first = begin + lane_index();
    std::array<decltype(load(0)), Loads> entries;
#pragma unroll
    for (u32 i = 0; i < Loads; ++i) entries[i] = load(first + u64{i} * kWarpSize);
    decltype(leaf(entries[0])) step = 0;
#pragma unroll
    for (const auto& entry : entries) step += leaf(entry);
    sum += step;
  }
}

/// Gives each lane its share of Σ leaf(load(i)) for i from `begin` up to `end`, which lies above
/// it. `leaf` returns a 32-bit value, of which eight can be added without overflow.
template <class Load, class Leaf>
__device__ i64 sum_run(u32 begin, u32 end, Load load, Leaf leaf) {
  i64 sum = 0;
  if (end - begin >= 2 * kWarpSize) {
    add_steps<8>(begin, end, load, leaf, sum);
    add_steps<2>(begin, end, load, leaf, sum);
  }
  u32 i = begin + lane_index();
  for (auto next = load(min(i, end - 1)); i < end;) {
    const auto entry = next;
    i += kWarpSize;
    next = load(min(i, end - 1));
    sum += leaf(entry);
  }
  return sum;
}

/// Calls `use` with a divider, which is the quicker narrow one unless `is_wide`.
template <class Use>
__device__ auto with_divider(bool is_wide, u64 n, u64 low, u64 least, Use use) {
  if (is_wide) return use(gourdon::LeafDivider<true>(n, low, least));
  return use(gourdon::LeafDivider<false>(n, low, least));
}

/// Visits the primes in (after, last] that lie in every `stride`-th byte, from the `first`.
template <class Visit>
__device__ void for_each_divisor(const PrimeBits& divisors, u64 after, u64 last, u32 first,
                                 u32 stride, Visit visit) {
  const u64 least = max(after + 1, divisors.range.start);
  last = min(last, divisors.range.stop);
  if (divisors.words == nullptr || least > last) return;
  const auto* const bytes = reinterpret_cast<const u8*>(divisors.words);
  const u64 origin = divisors.origin();
  for (u64 byte = (least - origin) / kByteWidth + first; origin + byte * kByteWidth <= last;
       byte += stride) {
    for (u32 bits = bytes[byte]; bits != 0; bits &= bits - 1) {
      const u64 p = origin + byte * kByteWidth + offset_of_bit(lowest_bit(bits));
      if (p >= least && p <= last) visit(p);
    }
  }
}

}  // namespace warpsieve::gpu
