// Counts of bits on the device. A warp takes a slice of words, and counts the part of each step
// that lies in it. So no word needs a division by the step.
#include "matches/reducer.cuh"
#include "math/small_modulus.hpp"
#include "questions/tally/reducers.hpp"

namespace warpsieve::gpu {
namespace {

constexpr u32 kCountThreads = 256;

// A warp keeps up to this many residues' counters in shared memory. With more, atomics in global
// memory seldom collide.
constexpr u32 kMostSharedResidues = 512;

template <class Visit>
__device__ void for_each_step(const PrimeBits& bits, const Bins& bins, Visit visit) {
  const u32 slice_words = divide_up(bits.size(), warps_in_grid());
  const u32 first_word = warp_index_in_grid() * slice_words;
  if (first_word < bits.size()) bins.for_each_step(bits, first_word, slice_words, visit);
}

template <class Visit>
__device__ void for_each_word(const PrimeBits& bits, StepBits part, Visit visit) {
#pragma unroll 4
  for (u32 word = part.begin / 64 + lane_index(); 64 * word < part.end; word += kWarpSize)
    visit(word, part.at(bits, word));
}

// The masks beyond their size are zero.
template <u32 Masks>
__global__ void count_masked(PrimeBits bits, Bins bins, ResidueMasks masks, u32* cells) {
  for_each_step(bits, bins, [&](StepBits part) {
    std::array<u32, Masks> counts{};
    for_each_word(bits, part, [&](u32 /*word*/, u64 ones) {
#pragma unroll
      for (u32 i = 0; i < Masks; ++i) counts[i] += count_ones(ones & masks.masks[i]);
    });
#pragma unroll
    for (u32 i = 0; i < Masks; ++i) {
      const u32 count = warp_sum(counts[i]);
      if (lane_index() == 0 && count != 0)
        atomicAdd(cells + u64{part.row} * bins.modulus() + masks.residues[i], count);
    }
  });
}

template <bool IsShared>
__global__ void count_each(PrimeBits bits, Bins bins, SmallModulus modulus, u32* cells) {
  __shared__ std::array<u32, 64> bit_residues;
  for (u32 bit = threadIdx.x; bit < bit_residues.size(); bit += blockDim.x)
    bit_residues[bit] = modulus.reduce(offset_of_bit(bit));
  const int shared_size = IsShared ? static_cast<int>(modulus.value()) : 0;
  u32* const own = shared_memory<u32>() + std::size_t{warp_index()} * shared_size;
  for (int i = lane_index(); i < shared_size; i += kWarpSize) own[i] = 0;
  __syncthreads();

  const auto origin = static_cast<u32>(bits.origin() % modulus.value());
  for_each_step(bits, bins, [&](StepBits part) {
    u32* const row = cells + u64{part.row} * modulus.value();
    for_each_word(bits, part, [&](u32 word, u64 ones) {
      const u32 start = modulus.reduce(origin + modulus.reduce(word) * kWordWidth);
      for_each_one(ones, [&](u32 bit) {
        const u32 sum = start + bit_residues[bit];
        atomicAdd((IsShared ? own : row) + min(sum, sum - modulus.value()), 1);
      });
    });
    __syncwarp();
    for (int i = lane_index(); i < shared_size; i += kWarpSize)
      atomicAdd(row + i, std::exchange(own[i], 0));
    __syncwarp();
  });
}

void queue_counts(const CountBits& reducer, const DevicePiece& piece) {
  if (piece.chunk.planes != nullptr) return count_planes(reducer, piece);
  const PrimeBits& bits = piece.chunk.bits;
  const u32 threads = std::min(kCountThreads, piece.limits.threads_per_block);
  Grid grid{std::min(divide_up(bits.size(), threads), 16 * piece.limits.multiprocessors), threads};
  auto* const cells = static_cast<u32*>(piece.cells);
  if (reducer.masks.size != 0) {
    return launch(reducer.masks.size <= 2 ? count_masked<2> : count_masked<ResidueMasks::kMost>,
                  grid, piece.chunk.stream, bits, reducer.bins, reducer.masks, cells);
  }
  const u32 modulus = reducer.bins.modulus();
  const bool is_shared = modulus <= kMostSharedResidues;
  if (is_shared) grid.shared_bytes = u64{threads} / kWarpSize * modulus * sizeof(u32);
  launch(is_shared ? count_each<true> : count_each<false>, grid, piece.chunk.stream, bits,
         reducer.bins, SmallModulus(modulus), cells);
}

const bool are_known = run_on_device<CountBits>(queue_counts) && run_on_device<CountMatches<u64>>();

}  // namespace
}  // namespace warpsieve::gpu
