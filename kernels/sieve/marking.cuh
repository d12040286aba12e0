// The phases that cross multiples off, one for each size of prime. They need no barrier between
// them, and the later ones share their primes out on demand, which evens out the earlier ones.
// Their tiers are PrimeTiers, or the RootTiers of a pattern.
#pragma once

#include <array>
#include <type_traits>

#include "kernels/scatter/visit_band.cuh"
#include "kernels/sieve/progression.cuh"
#include "kernels/sieve/segments.cuh"

namespace warpsieve::gpu {

/// What a block marks: its numbers, and the whole rows of shared memory that stand for them.
template <class Segment>
struct Target {
  Progression progression;
  Segment segment;
  u32 length;

  /// Where this lane's marks go when they fall past the end.
  __device__ u32 spare_position() const { return length + lane_index(); }
};

/// Marks every 32·`step`-th position from each start. All starts lie within the first such stride,
/// so only the last round can pass the end.
template <class Segment>
__device__ void mark_within_banks(const Target<Segment>& target,
                                  const std::array<u32, kCursors>& starts, u32 step) {
  using Cursor = typename Segment::Cursor;
  std::array<Cursor, kCursors> cursors;
#pragma unroll
  for (u32 i = 0; i < kCursors; ++i) cursors[i] = Cursor(target.segment, starts[i]);
#pragma unroll 1
  for (u32 reach = step; reach <= target.length / 32; reach += step) {
#pragma unroll
    for (auto& cursor : cursors) {
      cursor.mark();
      cursor.advance(step);
    }
  }
#pragma unroll
  for (auto& cursor : cursors) {
    cursor.clamp(target.segment, target.length);
    cursor.mark();
  }
}

/// Positions outside the range are crossed off like composites, so that no fold need know of them.
template <class Segment>
__device__ void mark_outside_range(const Target<Segment>& target) {
  for (u32 i = threadIdx.x; i < target.progression.begin; i += blockDim.x) target.segment.mark(i);
  for (u32 i = target.progression.end + threadIdx.x; i < target.length; i += blockDim.x) {
    target.segment.mark(i);
  }
}

/// The first `warps` warps take a prime each. Lanes take neighbouring multiples, which lie in
/// different banks.
template <class Segment, class Tiers>
__device__ void mark_dense_primes(const Target<Segment>& target, const Tiers& tiers, u32 warps) {
  using Prime = std::remove_cvref_t<decltype(tiers.primes[0])>;
  // Primes go to the warps in zigzag order, so no warp always gets the smallest of a round.
  const u32 seat = lane_index() % 2 == 0 ? warp_index() : warps - 1 - warp_index();
  for (u32 first = 0; first < tiers.dense_end; first += warps * kWarpSize) {
    const u32 index = first + lane_index() * warps + seat;
    const Prime held = index < tiers.dense_end ? tiers.primes[index] : Prime();
    const u32 held_hit = held.first_hit(target.progression.first);
    const u32 holders = __popc(__ballot_sync(kAllLanes, index < tiers.dense_end));
    for (u32 holder = 0; holder < holders; ++holder) {
      const u32 prime = from_lane(held.value(), holder);
      const u32 hit = from_lane(held_hit, holder);
      std::array<u32, kCursors> starts;
#pragma unroll
      for (u32 i = 0; i < kCursors; ++i) starts[i] = hit + Segment::spread(lane_index(), i) * prime;
      mark_within_banks(target, starts, kCursors * prime);
    }
  }
}

/// A thread for each prime. It visits the banks in turn, starting from its lane's own, so the
/// lanes of a warp never meet in one.
template <class Tiers>
__device__ void mark_medium_primes(const Target<BitSegment>& target, const Tiers& tiers,
                                   u32* tickets) {
  for (u32 first;
       (first = tiers.dense_end + warp_take_ticket(tickets) * kWarpSize) < tiers.medium_end;) {
    const auto held = tiers.primes[first + lane_index()];
    const u32 prime = held.value();
    const u32 hit = held.first_hit(target.progression.first);
    const u32 inverse = prime * (2 - prime * prime) % 32;  // prime·inverse ≡ 1 (mod 32)
    u32 position = hit + (lane_index() - hit) * inverse % 32 * prime;
#pragma unroll 1
    for (u32 bank = 0; bank < kWarpSize; bank += kCursors) {
      std::array<u32, kCursors> starts;
#pragma unroll
      for (u32& start : starts) {
        start = position;
        position += inverse * prime;
        position = min(position, position - 32 * prime);  // the first multiple in the next bank
      }
      mark_within_banks(target, starts, prime);
    }
  }
}

/// Bytes have no such tier: four of them share a bank.
__device__ inline void mark_medium_primes(const Target<ByteSegment>& /*target*/,
                                          const PrimeTiers& /*tiers*/, u32* /*tickets*/) {}

/// A thread for each prime, in whatever banks its few multiples fall.
template <class Segment, class Tiers>
__device__ void mark_sparse_primes(const Target<Segment>& target, const Tiers& tiers,
                                   u32* tickets) {
  static_assert(kPrimeBatch == kCursors * kWarpSize);
  for (u32 first;
       (first = tiers.medium_end + warp_take_ticket(tickets) * kPrimeBatch) < tiers.sparse_end;) {
    std::array<u32, kCursors> primes;
    std::array<u32, kCursors> positions;
#pragma unroll
    for (u32 i = 0; i < kCursors; ++i) {
      const auto held = tiers.primes[first + i * kWarpSize + lane_index()];
      primes[i] = held.value();
      positions[i] = held.first_hit(target.progression.first);
    }
    // The first prime is the smallest, and so the last to leave the segment.
#pragma unroll 1
    for (u32 reach = 0; reach < target.length; reach += primes[0]) {
#pragma unroll
      for (u32 i = 0; i < kCursors; ++i) {
        target.segment.mark(min(positions[i], target.spare_position()));
        positions[i] += primes[i];
      }
    }
  }
}

/// The largest primes miss most segments, so their hits were listed and grouped beforehand.
template <class Segment>
__device__ void mark_listed_hits(const Target<Segment>& target, const Hits& hits) {
  if (hits.capacity == 0) return;
  visit_band(hits.tiles, target.progression.index, 0, min(*hits.tiles_needed, hits.capacity),
             [&](u32 position) { target.segment.mark(min(position, target.spare_position())); });
}

/// Runs all the phases, and `mark_hits` among them. Small primes are limited by arithmetic and
/// large ones by bank conflicts, so they run together.
template <class Segment, class Tiers, class MarkHits>
__device__ void mark_composites(const Target<Segment>& target, const Tiers& tiers, u32 dense_warps,
                                MarkHits mark_hits) {
  __shared__ u32 medium_tickets;
  __shared__ u32 sparse_tickets;
  if (threadIdx.x == 0) medium_tickets = sparse_tickets = 0;
  __syncthreads();

  mark_outside_range(target);
  if (warp_index() < dense_warps) mark_dense_primes(target, tiers, dense_warps);
  mark_hits();
  if (warp_index() < dense_warps) mark_medium_primes(target, tiers, &medium_tickets);
  mark_sparse_primes(target, tiers, &sparse_tickets);
  mark_medium_primes(target, tiers, &medium_tickets);
  __syncthreads();
}

}  // namespace warpsieve::gpu
