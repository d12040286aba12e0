// A warp takes a slice of words, and counts the part of each stretch that lies in it. So no word
// needs a division by the step, and the lanes add up their counts before they touch a counter.
#include "kernels/bits/step_counts.hpp"

#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "math/small_modulus.hpp"

namespace warpsieve::gpu {
namespace {

constexpr u32 kThreads = 256;

// A warp keeps up to this many residues' counters in shared memory. With more, atomics in global
// memory seldom collide.
constexpr u32 kMostSharedResidues = 512;

// The part of a stretch in one slice, as bits from `begin` up to `end`.
struct Part {
  u32 stretch;
  u32 begin;
  u32 end;

  template <class Visit>
  __device__ void for_each_word(const PrimeBits& bits, Visit visit) const {
#pragma unroll 4
    for (u32 word = begin / 64 + lane_index(); 64 * word < end; word += kWarpSize) {
      u64 primes = bits.words[word];
      if (word == begin / 64) primes &= kMaxU64 << begin % 64;
      if (word == end / 64) primes &= (u64{1} << end % 64) - 1;
      visit(word, primes);
    }
  }
};

// The primes up to a number of the range are the bits before this one.
__device__ u32 bit_after(const PrimeBits& bits, u64 number) {
  constexpr u32 kHaveBits = 0x208a'2882;  // bit r is set if the residue r has a bit
  const u64 offset = number - bits.origin();
  return static_cast<u32>(offset / kByteWidth * 8) +
         __popc(kHaveBits & ((2U << offset % kByteWidth) - 1));
}

template <class Visit>
__device__ void for_each_part(const PrimeBits& bits, const CountSteps& steps, Visit visit) {
  const u32 slice_words = divide_up(bits.size(), warps_in_grid());
  const u32 first_word = warp_index_in_grid() * slice_words;
  if (first_word >= bits.size()) return;
  const Range slice = words_of(bits, first_word, slice_words).range;

  // The product may wrap, but the distance is right.
  u64 to_multiple = steps.stretch_of(slice.start) * steps.step - slice.start;
  Part part{steps.counters({bits.range.start, slice.start}) - 1, 64 * first_word, 0};
  for (u64 start = slice.start;; to_multiple = steps.step - 1) {
    const u64 stop = start + std::min(to_multiple, slice.stop - start);
    part.end = bit_after(bits, stop);
    visit(part);
    if (stop == slice.stop) return;
    start = stop + 1;
    part = {part.stretch + 1, part.end, 0};
  }
}

__global__ void count_primes_by_step(PrimeBits bits, CountSteps steps, u32* counters) {
  for_each_part(bits, steps, [&](Part part) {
    u32 count = 0;
    part.for_each_word(bits, [&](u32 /*word*/, u64 primes) { count += count_ones(primes); });
    count = warp_sum(count);
    if (lane_index() == 0) atomicAdd(counters + part.stretch, count);
  });
}

template <bool IsShared>
__global__ void count_residues_by_step(PrimeBits bits, CountStepResidues fold, SmallModulus modulus,
                                       u32 shared_size, u32* counters) {
  __shared__ std::array<u32, 64> bit_residues;
  for (u32 bit = threadIdx.x; bit < bit_residues.size(); bit += blockDim.x)
    bit_residues[bit] = modulus.reduce(offset_of_bit(bit));
  u32* const own = shared_memory<u32>() + std::size_t{warp_index()} * shared_size;
  for (u32 i = lane_index(); i < shared_size; i += kWarpSize) own[i] = 0;
  __syncthreads();

  const auto origin = static_cast<u32>(bits.origin() % fold.modulus);
  for_each_part(bits, fold.steps, [&](Part part) {
    u32* const row = counters + u64{part.stretch} * fold.modulus;
    part.for_each_word(bits, [&](u32 word, u64 primes) {
      const u32 start = modulus.reduce(origin + modulus.reduce(word) * kWordWidth);
      for_each_one(primes, [&](u32 bit) {
        const u32 sum = start + bit_residues[bit];
        atomicAdd((IsShared ? own : row) + min(sum, sum - fold.modulus), 1);
      });
    });
    __syncwarp();
    for (u32 i = lane_index(); i < shared_size; i += kWarpSize)
      atomicAdd(row + i, std::exchange(own[i], 0));
    __syncwarp();
  });
}

Grid grid_for(const PrimeBits& bits, const DeviceLimits& limits) {
  const u32 threads = std::min(kThreads, limits.threads_per_block);
  return {std::min(divide_up(bits.size(), threads), 16 * limits.multiprocessors), threads};
}

}  // namespace

void count_by_step(const PrimeBits& bits, const CountSteps& fold, u32* counters,
                   const DeviceLimits& limits, StreamHandle stream) {
  launch(count_primes_by_step, grid_for(bits, limits), stream, bits, fold, counters);
}

void count_by_step(const PrimeBits& bits, const CountStepResidues& fold, u32* counters,
                   const DeviceLimits& limits, StreamHandle stream) {
  const bool is_shared = fold.modulus <= kMostSharedResidues;
  Grid grid = grid_for(bits, limits);
  const u32 shared_size = is_shared ? fold.modulus : 0;
  grid.shared_bytes = u64{grid.threads} / kWarpSize * shared_size * sizeof(u32);
  launch(is_shared ? count_residues_by_step<true> : count_residues_by_step<false>, grid, stream,
         bits, fold, SmallModulus(fold.modulus), shared_size, counters);
}

}  // namespace warpsieve::gpu
