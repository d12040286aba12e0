// The terms m(n) C(y/n). A block takes a tile of y and a stretch of n. Most n give every y of the
// tile a term with a short quotient. Those are listed by their sign, and each thread then takes a
// few y through the lists. Any other n is one item of a thread.
#include "formulas/mertens/add_terms.cuh"
#include "formulas/mertens/short_division.hpp"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::mertens {
namespace {

using namespace gpu;

constexpr u32 kThreads = 256;
constexpr u32 kOwnQuotients = CoprimeTerms::kTile / kThreads;
constexpr u32 kStretch = 1024;

// A short quotient is below 2^29, so this many of their counts add up within 32 bits.
constexpr u32 kRoundDivisors = 16;

// The i-th of the n with m(n) = 1 is at i, and that of the others at the last index less i.
struct Lists {
  std::array<ShortDivisor, kStretch> divisors;
  std::array<u32, 2> sizes;
};

using OwnQuotients = std::array<ShortDividend, kOwnQuotients>;
using OwnSums = std::array<i64, kOwnQuotients>;

template <u32 Count>
__device__ void add_round(const OwnQuotients& ys, const ShortDivisor* divisors, i32 sign,
                          OwnSums& sums) {
  std::array<u32, kOwnQuotients> narrow{};
#pragma unroll
  for (u32 i = 0; i < Count; ++i) {
    const ShortDivisor divisor = divisors[i];
#pragma unroll
    for (u32 own = 0; own < kOwnQuotients; ++own)
      narrow[own] = add_coprimes_up_to(narrow[own], divisor.of(ys[own]));
  }
#pragma unroll
  for (u32 own = 0; own < kOwnQuotients; ++own) sums[own] += i64{narrow[own]} * sign;
}

__global__ void __launch_bounds__(kThreads, 3)
    add_tiles(const __grid_constant__ CoprimeTerms items, u32 tiles, u64 first_block,
              DeviceTerms* total) {
  const u64 tile = (first_block + blockIdx.x) % tiles;
  const u64 first = items.ns.first + (first_block + blockIdx.x) / tiles * kStretch;
  const Quotient* const ys = items.ys + tile * CoprimeTerms::kTile;
  const u32 size = items.size_of(tile);
  if (coprime_at(first) > ys->b) return;

  Lists& lists = *shared_memory<Lists>();
  if (threadIdx.x == 0) lists.sizes = {};
  __syncthreads();
  const ShortDivision division(*ys, items.widths);
  const u64 last_common = ys[size - 1].b;
  Terms terms;
  for (u64 index = first + threadIdx.x; index < std::min(first + kStretch, items.ns.end);
       index += blockDim.x) {
    const u64 n = coprime_at(index);
    if (n > last_common || !division.takes(n)) {
      items.add(tile, index, terms);
    } else if (const i32 sign = items.chunk.sign_of(index); sign != 0) {
      const u32 rank = atomicAdd(&lists.sizes[sign < 0 ? 1 : 0], 1);
      lists.divisors[sign < 0 ? kStretch - 1 - rank : rank] = division.divisor(n);
    }
  }
  __syncthreads();

  for (u32 base = threadIdx.x; base < size; base += kOwnQuotients * blockDim.x) {
    OwnQuotients own_ys;
#pragma unroll
    for (u32 own = 0; own < kOwnQuotients; ++own)
      own_ys[own] = division.dividend(ys[std::min(base + own * blockDim.x, size - 1)]);
    OwnSums sums{};
#pragma unroll 1
    for (i32 sign = 1; sign >= -1; sign -= 2) {
      u32 i = sign > 0 ? 0 : kStretch - lists.sizes[1];
      const u32 end = sign > 0 ? lists.sizes[0] : kStretch;
#pragma unroll 1
      for (; i + kRoundDivisors <= end; i += kRoundDivisors)
        add_round<kRoundDivisors>(own_ys, &lists.divisors[i], sign, sums);
#pragma unroll 1
      for (; i < end; ++i) add_round<1>(own_ys, &lists.divisors[i], sign, sums);
    }
#pragma unroll
    for (u32 own = 0; own < kOwnQuotients; ++own) {
      const u32 index = base + own * blockDim.x;
      if (index < size) terms.sum -= i128{sums[own]} * ys[index].weight;
    }
  }
  warp_add_to(total->sum, terms.sum);
}

}  // namespace

void launch_coprime_terms(const CoprimeTerms& terms, Share share, DeviceTerms* total,
                          const DeviceLimits& limits, StreamHandle stream) {
  const u32 tiles = divide_up(terms.size, CoprimeTerms::kTile);
  const u64 blocks = tiles * divide_up(terms.ns.size(), kStretch);
  launch(add_tiles,
         {share.end_of(blocks) - share.first_of(blocks),
          std::min(kThreads, limits.threads_per_block), sizeof(Lists)},
         stream, terms, tiles, share.first_of(blocks), total);
}

}  // namespace warpsieve::mertens
