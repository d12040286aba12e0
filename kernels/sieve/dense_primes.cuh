// A whole warp marks each dense prime. Its lanes take 32 neighbouring multiples, which lie in
// different banks. Such a step of the warp moves every lane on by `prime` bits of its bank.
#pragma once

#include <array>

#include "kernels/sieve/bank_cursor.cuh"
#include "kernels/sieve/visits.cuh"

namespace warpsieve::gpu {

template <u32 Steps>
__device__ void mark_steps(const BitSegment& segment, BankCursor& cursor, u32 prime) {
#pragma unroll
  for (u32 step = 0; step < Steps; ++step) cursor.mark_and_advance(segment, prime);
}

/// `depth` bits of each bank are left, from the start of the cursor's step on.
__device__ inline void mark_to_end(const Target<BitSegment>& target, BankCursor cursor, u32 prime,
                                   u32 depth) {
#pragma unroll 1
  for (; depth >= 4 * prime; depth -= 4 * prime) mark_steps<4>(target.segment, cursor, prime);
  if (depth >= 2 * prime) {
    mark_steps<2>(target.segment, cursor, prime);
    depth -= 2 * prime;
  }
  if (depth >= prime) mark_steps<1>(target.segment, cursor, prime);
  cursor.mark_if_within(target);
}

/// After 32 steps the marks repeat, `prime` rows further on. So a group of steps is worked out
/// once, and each repeat of a mark is a single instruction. The group that meets the end is left
/// over: `cursor` and `depth` are moved on to it.
__device__ inline void mark_repeats(const BitSegment& segment, BankCursor& cursor, u32 prime,
                                    u32& depth) {
  constexpr u32 kGroup = 8;
  const auto group_bytes = static_cast<int>(4 * kGroup * prime);
  BankCursor next = cursor;
  auto end = static_cast<int>(segment.address() + 4 * depth);
#pragma unroll 1
  for (u32 step = 0; step < 32; step += kGroup, end -= group_bytes) {
    const BankCursor first = next;
    std::array<u32, kGroup> offsets;
    std::array<u32, kGroup> bits;
#pragma unroll
    for (u32 i = 0; i < kGroup; ++i) {
      offsets[i] = next.offset();
      bits[i] = next.bit();
      next.advance(prime);
    }
    auto origin = static_cast<int>(segment.address());
#pragma unroll 1
    do {
#pragma unroll
      for (u32 i = 0; i < kGroup; ++i) shared_or(origin + offsets[i], bits[i]);
      origin += static_cast<int>(128 * prime);
    } while (origin <= end - group_bytes);
    if (origin > end) continue;
    cursor = first.lower_by((origin - segment.address()) / 128);
    depth = (end - origin) / 4;
  }
}

__device__ inline void mark_dense_prime(const Target<BitSegment>& target, Visit visit) {
  // With fewer steps than this, the repeats save less than they cost.
  constexpr u32 kLeastStepsToRepeat = 48;
  BankCursor cursor(4 * (visit.hit + lane_index() * visit.prime));
  u32 depth = target.length / 32;
  if (depth >= kLeastStepsToRepeat * visit.prime)
    mark_repeats(target.segment, cursor, visit.prime, depth);
  mark_to_end(target, cursor, visit.prime, depth);
}

/// Four bytes share a bank, so the lanes take every fourth multiple.
__device__ inline void mark_dense_prime(const Target<ByteSegment>& target, Visit visit) {
  const u32 first = visit.hit + 4 * lane_index() * visit.prime;
  const u32 stride = 4 * kWarpSize * visit.prime;
  u32 done = 0;
#pragma unroll 1
  for (; done + stride <= target.length; done += stride) {
#pragma unroll
    for (u32 i = 0; i < 4; ++i) target.segment.mark(done + (first + i * visit.prime));
  }
#pragma unroll
  for (u32 i = 0; i < 4; ++i)
    target.segment.mark(min(done + first + i * visit.prime, target.length));
}

/// The first `warps` warps share the primes from `begin` up to `end`.
template <class Segment, class Visits>
__device__ void mark_dense_primes(const Target<Segment>& target, const Visits& visits, u32 begin,
                                  u32 end, u32 warps) {
  // Primes go to the warps in zigzag order, so no warp always gets the smallest of a round.
  const u32 seat = lane_index() % 2 == 0 ? warp_index() : warps - 1 - warp_index();
  for (u32 first = begin; first < end; first += warps * kWarpSize) {
    const u32 index = first + lane_index() * warps + seat;
    const Visit held = index < end ? visits[index] : Visit{};
    const u32 holders = __popc(__ballot_sync(kAllLanes, index < end));
#pragma unroll 1
    for (u32 holder = 0; holder < holders; ++holder) {
      mark_dense_prime(
          target, {uniform_from_lane(held.prime, holder), uniform_from_lane(held.hit, holder)});
    }
  }
}

}  // namespace warpsieve::gpu
