// A block holds the planes of one tile at a time, and each thread takes a word of them.
#include "kernels/block/block.cuh"
#include "matches/reducer.cuh"
#include "questions/goldbach/least_primes.hpp"

namespace warpsieve::gpu {
namespace {

using namespace goldbach;

__device__ constexpr Trials kDeviceTrials;

// A tile's groups, and those with its margin.
constexpr u32 kHeldGroups = 256;
constexpr u32 kTileGroups = kHeldGroups - kMarginGroups;
constexpr u32 kSearchTileWords = kTileGroups * kGroupWords;

// Enough to repay clearing and reading a block's tally.
constexpr u32 kBlockTiles = 8;

// These tiles have a launch of their own, whose record makes the rest quick.
constexpr u32 kLeadingTiles = 128;

// The lanes spread their counts over so many columns.
constexpr u32 kColumns = 4;

using Atomic = unsigned long long;

struct BlockMemory {
  std::array<PlaneWord, std::size_t{kHeldGroups} * kGroupWords> held;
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
  const Search search(bits, bits.range, kDeviceTrials,
                      follows ? std::max(rounds, quick_rounds(findings->record)) : rounds);
  const Range own =
      Range{tiles.start + u64{blockIdx.x} * kBlockTiles, tiles.stop}.first(kBlockTiles);
  const BlockTally tally{memory, findings, own.start * kSearchTileWords * kPlaneWordWidth};
  u64 evens = 0;
  for (auto tile = static_cast<u32>(own.start); tile <= own.stop; ++tile) {
    __syncthreads();
    for (u32 group = threadIdx.x; group < kHeldGroups; group += blockDim.x)
      fill_group(bits, 4 * kTileGroups * tile, group, memory.held.data());
    __syncthreads();
    for (u32 word = threadIdx.x; word < kSearchTileWords; word += blockDim.x) {
      evens += search.run(memory.held.data() + kMarginWords + word,
                          (u64{tile} * kSearchTileWords + word) * kPlaneWordWidth, tally);
    }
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

void queue_search(const LeastPrimes& reducer, const DevicePiece& piece) {
  const u32 rounds = quick_rounds(reducer.record.value_or(0));
  const auto search = [&](Range tiles, bool leads, bool follows) {
    const Grid grid{(tiles.stop - tiles.start) / kBlockTiles + 1,
                    std::min(piece.limits.threads_per_block, kHeldGroups), sizeof(BlockMemory)};
    launch(search_tiles, grid, piece.chunk.stream, piece.chunk.bits, tiles, rounds, leads, follows,
           static_cast<Findings*>(piece.cells));
  };

  const u32 tiles = divide_up(piece.chunk.bits.size(), 4 * kTileGroups);
  if (!reducer.record || rounds >= kMostQuickRounds / 2 || tiles <= kLeadingTiles)
    return search({0, tiles - 1}, false, false);
  search({0, kLeadingTiles - 1}, true, false);
  search({kLeadingTiles, tiles - 1}, false, true);
}

const bool is_search_known = run_on_device<LeastPrimes>(queue_search);

}  // namespace
}  // namespace warpsieve::gpu
