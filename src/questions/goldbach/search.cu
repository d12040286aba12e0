// A block holds the planes of one tile at a time, and each thread takes a word of them.
#include "kernels/block/block.cuh"
#include "kernels/runtime/launch.cuh"
#include "questions/goldbach/least_primes.hpp"
#include "questions/goldbach/search.hpp"

namespace warpsieve::gpu {
namespace {

using namespace goldbach;

__device__ constexpr Trials kDeviceTrials;

// Enough to repay clearing and reading a block's tally.
constexpr u32 kBlockTiles = 8;

// These tiles have a launch of their own, whose record makes the rest quick.
constexpr u32 kLeadingTiles = 128;

// The lanes spread their counts over so many columns.
constexpr u32 kColumns = 4;

using Atomic = unsigned long long;

struct BlockMemory {
  HeldTile held;
  std::array<u32, kTriedPrimes> first_complements;  // of the offsets from the block's start
  std::array<u32, std::size_t{kTriedPrimes} * kColumns> counts;
};

struct BlockTally {
  BlockMemory& memory;
  Findings* findings;
  u64 start;

  __device__ void add(u32 index, u32 count, u64 first) const {
    atomicAdd(&memory.counts[index * kColumns + threadIdx.x % kColumns], count);
    atomicMax(&memory.first_complements[index], ~static_cast<u32>(first - start));
  }

  __device__ void add_hard(u64 offset) const {
    const u32 place = atomicAdd(&findings->hard_count, 1);
    if (place < Findings::kMostHardCases) findings->hard_cases[place] = offset;
  }
};

__global__ void __launch_bounds__(kHeldGroups)
    search_tiles(PrimeBits bits, Range tiles, u32 rounds, bool leads, bool follows,
                 Findings* findings) {
  BlockMemory& memory = *shared_memory<BlockMemory>();
  block_clear(&memory, sizeof(memory));
  const Search search(bits, kDeviceTrials,
                      follows ? std::max(rounds, quick_rounds(findings->record)) : rounds);
  const Range own =
      Range{tiles.start + u64{blockIdx.x} * kBlockTiles, tiles.stop}.first(kBlockTiles);
  const BlockTally tally{memory, findings, own.start * kTileWords * kPlaneWordWidth};
  u64 evens = 0;
  for (auto tile = static_cast<u32>(own.start); tile <= own.stop; ++tile) {
    __syncthreads();
    for (u32 group = threadIdx.x; group < kHeldGroups; group += blockDim.x)
      fill_group(bits, tile, group, memory.held);
    __syncthreads();
    for (u32 word = threadIdx.x; word < kTileWords; word += blockDim.x)
      evens += search.run(memory.held, tile, word, tally);
  }
  __syncthreads();

  warp_add_to(&findings->evens, evens);
  for (u32 index = threadIdx.x; index < kTriedPrimes; index += blockDim.x) {
    u64 count = 0;
    for (u32 column = 0; column < kColumns; ++column)
      count += memory.counts[index * kColumns + column];
    if (count == 0) continue;
    atomicAdd(reinterpret_cast<Atomic*>(&findings->counts[index]), count);
    atomicMax(reinterpret_cast<Atomic*>(&findings->first_complements[index]),
              ~(tally.start + ~memory.first_complements[index]));
    if (leads) atomicMax(&findings->record, u32{kDeviceTrials.primes[index]});
  }
}

}  // namespace

void find_least_primes(const PrimeBits& bits, std::optional<u64> record, Findings* findings,
                       const DeviceLimits& limits, StreamHandle stream) {
  const u32 rounds = quick_rounds(record.value_or(0));
  const auto search = [&](Range tiles, bool leads, bool follows) {
    const u64 blocks = (tiles.stop - tiles.start) / kBlockTiles + 1;
    launch(search_tiles,
           {blocks, std::min(limits.threads_per_block, kHeldGroups), sizeof(BlockMemory)}, stream,
           bits, tiles, rounds, leads, follows, findings);
  };

  const u32 tiles = tile_count(bits);
  if (!record || rounds >= kMostQuickRounds / 2 || tiles <= kLeadingTiles)
    return search({0, tiles - 1}, false, false);
  search({0, kLeadingTiles - 1}, true, false);
  search({kLeadingTiles, tiles - 1}, false, true);
}

}  // namespace warpsieve::gpu
