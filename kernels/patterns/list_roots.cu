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
  using Prime = Word;
  static constexpr u32 kProgressions = Members;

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
      place.of_members[0] =
          RootFilter::place(quotient + (remainder != 0 ? 1 : 0) + primes, listing.weights);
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

template <u32 Members, class Word>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    list_member_roots(const __grid_constant__ RootListing listing, LargePrimes primes,
                      const __grid_constant__ Bucketing bucketing, HitPlacer place) {
  auto* tables = shared_memory<Tables>();
  block_copy(shared_memory<u32>(), reinterpret_cast<const u32*>(listing.filter),
             sizeof(RootFilter) / sizeof(u32));
  for (u32 offset = threadIdx.x; offset < listing.turn.value(); offset += blockDim.x) {
    tables->class_of_offset[offset] =
        listing.class_of_step[listing.turn.reduce(listing.first_step + offset)];
  }

  const MultipleWalk<u64, MemberRoots<Members, Word>> walk(primes, {listing, tables->filter},
                                                           listing.offsets);
  list_walk(walk, bucketing, reinterpret_cast<u32*>(tables + 1), [&](u64 offset) {
    const auto [turn, rest] = listing.turn.divide(offset);
    return place(turn, tables->class_of_offset[rest]);
  });
}

template <class Word>
auto kernel_for(u32 members) {
  return members == 1 ? list_member_roots<1, Word> : list_member_roots<kMostListedMembers, Word>;
}

__global__ void invert_residues(u32 modulus, u16* inverses) {
  for (u64 residue = thread_index_in_grid(); residue < modulus; residue += threads_in_grid())
    inverses[residue] = static_cast<u16>(modular_inverse(static_cast<u32>(residue), modulus));
}

u32 bucket_bytes(const DeviceLimits& limits) {
  return std::max<u32>(limits.dynamic_shared_bytes(), sizeof(Tables)) - sizeof(Tables);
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
    launch(listing.has_wide_primes ? kernel_for<u64>(listing.size) : kernel_for<u32>(listing.size),
           {limits.multiprocessors, limits.threads_per_block,
            sizeof(Tables) + bucketing.shared_bytes()},
           stream, listing, own, bucketing, HitPlacer(listing.classes, listing.length));
  });
}

}  // namespace warpsieve::gpu
