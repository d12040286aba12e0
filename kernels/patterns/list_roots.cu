#include "kernels/patterns/list_roots.hpp"

#include "kernels/runtime/launch.cuh"
#include "kernels/runtime/memory.hpp"
#include "kernels/sieve/hit_buckets.cuh"

namespace warpsieve::gpu {
namespace {

using patterns::RootFilter;

// Looked up at random, so each block keeps a copy in shared memory.
struct alignas(16) Tables {
  RootFilter filter;
  std::array<u16, kMostListedTurn> class_of_offset;
};

template <u32 Members, class Word>
struct MemberRoots {
  struct Place {
    std::array<RootFilter::Residues, Members> of_members;

    __device__ Place after(u32 roots) const {
      Place later = *this;
      for (RootFilter::Residues& places : later.of_members) {
        for (u32& place : places) place += roots;
      }
      return later;
    }
  };

  const RootListing& listing;
  const RootFilter& filter;

  __device__ static u32 primes_to_add(const ListedMember& member, Word prime, Word shortfall) {
    const SmallModulus& stride = member.stride;
    // An odd number is its own inverse modulo 8.
    if (stride.value() <= 8 && member.odd_inverse == 1)
      return (0 - static_cast<u32>(shortfall) * static_cast<u32>(prime)) & (stride.value() - 1);
    const u32 negated_inverse = stride.value() - member.inverses[stride.reduce(prime)];
    return stride.reduce(stride.reduce(shortfall) * negated_inverse);
  }

  __device__ std::pair<Word, Place> first(Word prime, DivisorOf<Word> divisor, u32 number) const {
    // The member reaches a multiple of the prime after `shortfall`, and so after any number of
    // primes more. The least number that makes a multiple of the stride gives the root.
    const ListedMember& member = listing.members[number];
    const auto [quotient, remainder] = divisor.divide(member.first, member.rounded_first);
    const Word shortfall = remainder == 0 ? 0 : prime - remainder;
    const u32 primes = primes_to_add(member, prime, shortfall);
    const Word root = static_cast<Word>((shortfall + u64{primes} * prime) >> member.stride_twos) *
                      static_cast<Word>(member.odd_inverse);

    Place place;
    if constexpr (Members == 1) {
      // A far prime lies above 2^25, unless its members are small.
      constexpr u32 kDigits = sizeof(Word) == sizeof(u64) ? 4 : 5;
      place.of_members[0] =
          RootFilter::place<kDigits>(quotient + (remainder != 0 ? 1 : 0) + primes, listing.weights);
    } else {
      RootFilter::Residues inverses;
      for (u32 i = 0; i < inverses.size(); ++i)
        inverses[i] = listing.inverses[i][prime % RootFilter::periods()[i]];
      for (u32 i = 0; i < Members; ++i)
        place.of_members[i] = RootFilter::place(root, listing.members[i].negated_roots, inverses);
    }
    return {root, place};
  }

  __device__ u32 passing(const Place& place) const {
    u32 ruled_out = 0;
    for (const RootFilter::Residues& places : place.of_members)
      ruled_out |= filter.ruled_out(places);
    return ~ruled_out;
  }
};

__device__ const RootFilter& copy_filter(const RootListing& listing) {
  block_copy(shared_memory<u32>(), reinterpret_cast<const u32*>(listing.filter),
             sizeof(RootFilter) / sizeof(u32));
  return shared_memory<Tables>()->filter;
}

// Returns what finds the hit of an offset in a chunk, once the block has synchronised.
__device__ auto copy_classes(const RootListing& listing, HitPlacer place) {
  auto& classes = shared_memory<Tables>()->class_of_offset;
  for (u32 offset = threadIdx.x; offset < listing.turn.value(); offset += blockDim.x)
    classes[offset] = listing.class_of_step[listing.turn.reduce(listing.first_step + offset)];
  return [&listing, &classes, place](u64 offset) {
    const auto [turn, rest] = listing.turn.divide(offset);
    return place(turn, classes[rest]);
  };
}

__device__ u32* bucket_room() { return reinterpret_cast<u32*>(shared_memory<Tables>() + 1); }

template <u32 Members>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    list_near(const __grid_constant__ RootListing listing,
              const __grid_constant__ LargePrimes primes,
              const __grid_constant__ Bucketing bucketing, HitPlacer place) {
  const MultipleWalk<u64, StoredPrimes<Members>, MemberRoots<Members, u32>> walk(
      StoredPrimes<Members>(primes), {listing, copy_filter(listing)}, listing.offsets);
  list_walk(walk, bucketing, bucket_room(), copy_classes(listing, place));
}

template <u32 Members>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    list_far(const __grid_constant__ RootListing listing, const __grid_constant__ PrimeBits primes,
             u64* count, const __grid_constant__ Bucketing bucketing, u32 shift) {
  const MultipleWalk<u64, SievedPrimes<Members>, MemberRoots<Members, u64>> walk(
      SievedPrimes<Members>(primes, count), {listing, copy_filter(listing)}, listing.offsets);
  list_walk(walk, bucketing, bucket_room(), [=](u64 offset) {
    return Hit{static_cast<u32>(offset >> shift), static_cast<u32>(offset)};
  });
}

// In a step, a warp reads 32 quads of one far list. Neighbouring steps take the chunk's lists in
// turn, so that all its segments fill at one rate.
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    take_far(const __grid_constant__ RootListing listing, u64 first_offset,
             const __grid_constant__ FarRoots far, const __grid_constant__ Bucketing bucketing,
             HitPlacer place) {
  const auto hit_at = copy_classes(listing, place);
  const HitBuckets buckets(bucketing, bucket_room());
  const auto first_list = static_cast<u32>(first_offset >> far.shift);
  const u32 lists =
      static_cast<u32>((first_offset + listing.offsets - 1) >> far.shift) - first_list + 1;
  const u32 steps = lists * divide_up(far.longest_list, kWarpSize);
  const u32 round_steps = max(bucketing.shape.round_hits / (4 * kWarpSize), 1U);
  for (u32 first = blockIdx.x * round_steps; first < steps; first += gridDim.x * round_steps) {
    __syncthreads();
    for (u32 step = first + warp_index(); step < min(first + round_steps, steps);
         step += warps_in_block()) {
      const u32 list = first_list + step % lists;
      const u32 index = step / lists * kWarpSize + lane_index();
      if (index >= far.hits.sizes[list]) continue;
      const u64 start = u64{list} << far.shift;
      const uint4 quad = reinterpret_cast<const uint4*>(far.hits.quads_of(list))[index];
#pragma unroll
      for (const u32 low_word : {quad.x, quad.y, quad.z, quad.w}) {
        const u64 offset = start - first_offset + (low_word - static_cast<u32>(start));
        if (offset >= listing.offsets) continue;
        if (const Hit hit = hit_at(offset); !buckets.try_to_add(hit)) buckets.bypass(hit);
      }
    }
    __syncthreads();
    buckets.empty(first + gridDim.x * round_steps >= steps);
  }
}

__global__ void invert_residues(u32 modulus, u16* inverses) {
  for (u64 residue = thread_index_in_grid(); residue < modulus; residue += threads_in_grid())
    inverses[residue] = static_cast<u16>(modular_inverse(static_cast<u32>(residue), modulus));
}

u32 bucket_bytes(const DeviceLimits& limits) {
  return std::max<u32>(limits.dynamic_shared_bytes(), sizeof(Tables)) - sizeof(Tables);
}

Grid grid_for(const Bucketing& bucketing, const DeviceLimits& limits) {
  return {limits.multiprocessors, limits.threads_per_block,
          sizeof(Tables) + bucketing.shared_bytes()};
}

}  // namespace

void fill_inverses(u32 modulus, u16* inverses, const DeviceLimits& limits, StreamHandle stream) {
  launch(invert_residues, grid_for_items(modulus, limits), stream, modulus, inverses);
}

u32 most_root_segments(const DeviceLimits& limits) {
  return BucketShape::most_segments(bucket_bytes(limits));
}

void list_roots(const RootListing& listing, const LargePrimes& primes, const Hits& hits,
                const DeviceLimits& limits, StreamHandle stream) {
  const Bucketing bucketing(hits, bucket_bytes(limits));
  zero_bytes(hits.sizes, hits.lists * sizeof(u32), stream);
  primes.for_each_launch(limits, listing.size, [&](const LargePrimes& own) {
    launch(listing.size == 1 ? list_near<1> : list_near<kMostListedMembers>,
           grid_for(bucketing, limits), stream, listing, own, bucketing,
           HitPlacer(listing.classes, listing.length));
  });
}

void list_far_roots(const RootListing& sweep, const PrimeBits& primes, const FarRoots& far,
                    u64* count, const DeviceLimits& limits, StreamHandle stream) {
  const Bucketing bucketing(far.hits, bucket_bytes(limits));
  launch(sweep.size == 1 ? list_far<1> : list_far<kMostListedMembers>, grid_for(bucketing, limits),
         stream, sweep, primes, count, bucketing, far.shift);
}

void take_far_roots(const RootListing& chunk, u64 first_offset, const FarRoots& far,
                    const Hits& hits, const DeviceLimits& limits, StreamHandle stream) {
  if (chunk.offsets == 0) return;
  const Bucketing bucketing(hits, bucket_bytes(limits));
  launch(take_far, grid_for(bucketing, limits), stream, chunk, first_offset, far, bucketing,
         HitPlacer(chunk.classes, chunk.length));
}

}  // namespace warpsieve::gpu
