// The phases that cross multiples off, one for each size of prime. They need no barrier between
// them, and the later ones share their primes out on demand, which evens out the earlier ones.
#pragma once

#include <array>
#include <type_traits>

#include "kernels/sieve/dense_primes.cuh"

namespace warpsieve::gpu {

/// Independent marks in flight for each thread, when its primes are sparse.
inline constexpr u32 kCursors = kPrimeBatch / kWarpSize;

/// Positions outside the range are crossed off like composites, so that no fold need know of them.
template <class Segment>
__device__ void mark_outside_range(const Target<Segment>& target) {
  for (u32 i = threadIdx.x; i < target.progression.begin; i += blockDim.x) target.segment.mark(i);
  for (u32 i = target.progression.end + threadIdx.x; i < target.length; i += blockDim.x) {
    target.segment.mark(i);
  }
}

/// A thread for each prime. It walks the banks, and makes all its marks in one before the next.
template <class Visits>
__device__ void mark_medium_primes(const Target<BitSegment>& target, const Visits& visits,
                                   const Tiers& tiers, u32* tickets) {
  constexpr u32 kBanksAtOnce = 8;
  for (u32 first;
       (first = tiers.dense_end + warp_take_ticket(tickets) * kWarpSize) < tiers.medium_end;) {
    const auto [prime, hit] = visits[first + lane_index()];
    BankWalk<kWarpSize> walk(prime, hit);
#pragma unroll 1
    for (u32 bank = 0; bank < kWarpSize; bank += kBanksAtOnce) {
      std::array<BankCursor, kBanksAtOnce> cursors;
#pragma unroll
      for (BankCursor& cursor : cursors) cursor = walk.next();
#pragma unroll 1
      for (u32 reach = prime; reach <= target.length / 32; reach += prime) {
#pragma unroll
        for (BankCursor& cursor : cursors) cursor.mark_and_advance(target.segment, prime);
      }
#pragma unroll
      for (const BankCursor& cursor : cursors) cursor.mark_if_within(target);
    }
  }
}

/// Bytes have no such tier: four of them share a bank.
template <class Visits>
__device__ void mark_medium_primes(const Target<ByteSegment>& /*target*/, const Visits& /*visits*/,
                                   const Tiers& /*tiers*/, u32* /*tickets*/) {}

using HeldVisits = std::array<Visit, kCursors>;

/// Marks the first `Banks` multiples of each prime, and returns that number.
template <u32 Banks>
__device__ u32 walk_banks(const BitSegment& segment, HeldVisits& held) {
#pragma unroll
  for (Visit& visit : held) {
    BankWalk<Banks> walk(visit.prime, visit.hit);
#pragma unroll 16
    for (u32 bank = 0; bank < Banks; ++bank) walk.next().mark(segment);
    visit.hit += Banks * visit.prime;
  }
  return Banks;
}

/// A walk takes no more instructions than marking at random does, if none of it passes the end.
/// Returns the number of multiples that it marked.
__device__ inline u32 mark_by_bank(const Target<BitSegment>& target, HeldVisits& held) {
  if (held.back().prime <= target.length / 32) return walk_banks<32>(target.segment, held);
  if (held.back().prime <= target.length / 16) return walk_banks<16>(target.segment, held);
  return 0;
}

__device__ inline u32 mark_by_bank(const Target<ByteSegment>& /*target*/, HeldVisits& /*held*/) {
  return 0;
}

/// A thread for each prime. Most of their few multiples fall in random banks.
template <class Segment, class Visits>
__device__ void mark_sparse_primes(const Target<Segment>& target, const Visits& visits,
                                   const Tiers& tiers, u32* tickets) {
  for (u32 first;
       (first = tiers.medium_end + warp_take_ticket(tickets) * kPrimeBatch) < tiers.sparse_end;) {
    HeldVisits held;
#pragma unroll
    for (u32 i = 0; i < kCursors; ++i) held[i] = visits[first + i * kWarpSize + lane_index()];

    // The last prime is the first that can leave the segment, and the first is the last to.
    const u32 marked = mark_by_bank(target, held);
    u32 least_reach = marked * held.front().prime;
#pragma unroll 1
    for (u32 reach = (marked + 1) * held.back().prime; reach <= target.length;
         reach += held.back().prime) {
#pragma unroll
      for (Visit& visit : held)
        target.segment.mark(std::exchange(visit.hit, visit.hit + visit.prime));
      least_reach += held.front().prime;
    }
#pragma unroll 1
    for (; least_reach < target.length; least_reach += held.front().prime) {
#pragma unroll
      for (Visit& visit : held)
        target.mark_if_within(std::exchange(visit.hit, visit.hit + visit.prime));
    }
  }
}

/// Primes that are longer than the segment hit it at most once.
template <class Segment, class Visits>
__device__ void mark_single_hits(const Target<Segment>& target, const Visits& visits,
                                 const Tiers& tiers, u32* tickets) {
  constexpr u32 kTicketPrimes = 4 * kSingleHitBatch;
  static_assert(kSingleHitBatch % (Visits::kInFlight * kWarpSize) == 0);
  for (u32 first;
       (first = tiers.sparse_end + warp_take_ticket(tickets) * kTicketPrimes) < tiers.end;) {
    const u32 end = min(first + kTicketPrimes, tiers.end);
#pragma unroll 1
    for (; first < end; first += Visits::kInFlight * kWarpSize) {
      std::array<u32, Visits::kInFlight> hits;
#pragma unroll
      for (u32 i = 0; i < hits.size(); ++i)
        hits[i] = visits[first + i * kWarpSize + lane_index()].hit;
#pragma unroll
      for (const u32 hit : hits) target.mark_if_within(hit);
    }
  }
}

/// The largest primes miss most segments, so their hits were listed beforehand.
template <class Segment>
__device__ void mark_listed_hits(const Target<Segment>& target, const Hits& hits) {
  constexpr u32 kLoadsInFlight = 4;
  if (hits.capacity == 0) return;
  const u32 list = hits.sharing.list_of(target.progression.index);
  const u32 tag = hits.sharing.tag_of(target.progression.index);
  const u32 size = hits.sizes[list];
  if (size > hits.capacity) {
    *hits.have_overflowed = 1;
    return;
  }
  const auto* quads = reinterpret_cast<const uint4*>(hits.quads_of(list));
  const u32 spare = target.spare_position();
  for (u32 first = threadIdx.x; first < size; first += kLoadsInFlight * blockDim.x) {
    std::array<uint4, kLoadsInFlight> loaded;
#pragma unroll
    for (u32 load = 0; load < kLoadsInFlight; ++load) {
      const u32 index = first + load * blockDim.x;
      loaded[load] = index < size ? quads[index] : uint4{spare, spare, spare, spare};
    }
    if (hits.sharing.shift != 0) {
#pragma unroll
      for (const uint4& quad : loaded) {
#pragma unroll
        for (const u32 tagged : {quad.x, quad.y, quad.z, quad.w})
          target.mark_if_within(tagged - tag);
      }
      continue;
    }
#pragma unroll
    for (const uint4& quad : loaded) {
#pragma unroll
      for (const u32 position : {quad.x, quad.y, quad.z, quad.w}) target.segment.mark(position);
    }
  }
}

/// Runs all the phases, and `mark_patterns` among them, which takes a counter of tickets. Small
/// primes are limited by arithmetic, and large ones by bank conflicts and reading, so some warps
/// start at each end.
template <class Segment, class Visits, class MarkPatterns>
__device__ void mark_composites(const Target<Segment>& target, const Visits& visits,
                                const Tiers& tiers, const Hits& hits, MarkPatterns mark_patterns) {
  struct Tickets {
    u32 patterns;
    u32 medium;
    u32 sparse;
    u32 single;
  };
  __shared__ Tickets tickets;
  if (threadIdx.x == 0) tickets = {};
  __syncthreads();

  mark_outside_range(target);
  const bool starts_small = uniform_from_lane(warp_index(), 0) < tiers.dense_warps;
  if (starts_small)
    mark_dense_primes(target, visits, tiers.begin, tiers.dense_end, tiers.dense_warps);
  mark_patterns(&tickets.patterns);
  mark_listed_hits(target, hits);
  if (starts_small) {
    mark_medium_primes(target, visits, tiers, &tickets.medium);
  } else {
    mark_single_hits(target, visits, tiers, &tickets.single);
  }
  mark_sparse_primes(target, visits, tiers, &tickets.sparse);
  mark_medium_primes(target, visits, tiers, &tickets.medium);
  mark_single_hits(target, visits, tiers, &tickets.single);
  __syncthreads();
}

}  // namespace warpsieve::gpu
