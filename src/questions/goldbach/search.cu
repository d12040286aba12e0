// A block holds the planes of one tile at a time, and each thread takes a word of them.
#include "kernels/block/block.cuh"
#include "matches/reducer.cuh"
#include "questions/goldbach/counted_trials.cuh"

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

// These tiles have a launch of their own, whose findings make the rest quick.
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

  __device__ void count(u32 index, u32 more) const {
    atomicAdd(&memory.counts[index * kColumns + threadIdx.x % kColumns], more);
  }

  __device__ void add(u32 index, u32 more, u64 first) const {
    count(index, more);
    atomicMax(&memory.first_complements[index], ~static_cast<u32>(first - start));
  }

  __device__ void add_hard(u64 offset) const {
    const u32 place = atomicAdd(&findings->hard_count, 1);
    if (place < Findings::kMostHardCases) findings->hard_cases[place] = offset;
  }
};

// How many groups of a class's trials have only primes that the leading tiles have met.
__device__ u32 count_met_groups(const Findings& findings, u32 c) {
  constexpr u64 kLeadingWidth = u64{kLeadingTiles} * kSearchTileWords * kPlaneWordWidth;
  u32 groups = 0;
  for (; groups < kMostTrialGroups; ++groups) {
    const Trial trial =
        kDeviceTrials.of_class[c][groups * kGroupTrials + lane_index() % kGroupTrials];
    if (__any_sync(kAllLanes, ~findings.first_complements[trial.prime_index] >= kLeadingWidth) != 0)
      break;
  }
  return groups;
}

// Takes one class of the tile whose first word lies at `start`, and returns this thread's evens.
template <u32 Class>
__device__ u32 count_class(const Search& search, u64 start, u32 groups, const BlockTally& tally) {
  using Counts = TrialCounts<Class>;
  u32 evens = 0;
  for (u32 first = 0; first < kSearchTileWords; first += Counts::kMostWords * blockDim.x) {
    const u32 end = min(first + Counts::kMostWords * blockDim.x, u32{kSearchTileWords});
    Counts counts;
#pragma unroll 1
    for (u32 word = first + threadIdx.x; word < end; word += blockDim.x) {
      const PlaneWord* const at = tally.memory.held.data() + kMarginWords + word;
      const u64 offset = start + u64{word} * kPlaneWordWidth;
      const u32 all =
          search.is_inside(offset) ? kMaxU32 : search.within_range(offset + u64{2} * Class);
      evens += __popc(all);
      if (const u32 left = counts.add(at, all, groups); left != 0)
        search.try_each(at, Class, groups * kGroupTrials, left, offset + u64{2} * Class, tally);
    }
    counts.finish(groups, [&](u32 trial, u32 count) {
      tally.count(kDeviceTrials.of_class[Class][trial].prime_index, count);
    });
  }
  return evens;
}

// A histogram's tiles after the leading ones are `Counted`.
template <bool Counted>
__global__ void __launch_bounds__(kHeldGroups)
    search_tiles(PrimeBits bits, Range tiles, u32 rounds, bool leads, bool follows,
                 Findings* findings) {
  BlockMemory& memory = *shared_memory<BlockMemory>();
  block_clear(&memory, sizeof(memory));
  const Search search(bits, bits.range, kDeviceTrials,
                      follows ? std::max(rounds, quick_rounds(findings->record)) : rounds);
  std::array<u32, 3> groups{};
#pragma unroll
  for (u32 c = 0; c < groups.size(); ++c) groups[c] = Counted ? count_met_groups(*findings, c) : 0;
  const u32 block_tiles = leads ? 1 : kBlockTiles;
  const Range own =
      Range{tiles.start + u64{blockIdx.x} * block_tiles, tiles.stop}.first(block_tiles);
  const BlockTally tally{memory, findings, own.start * kSearchTileWords * kPlaneWordWidth};
  u64 evens = 0;
  for (auto tile = static_cast<u32>(own.start); tile <= own.stop; ++tile) {
    __syncthreads();
    for (u32 group = threadIdx.x; group < kHeldGroups; group += blockDim.x)
      fill_group(bits, 4 * kTileGroups * tile, group, memory.held.data());
    __syncthreads();
    const u64 start = u64{tile} * kSearchTileWords * kPlaneWordWidth;
    if constexpr (Counted) {
      evens += count_class<0>(search, start, groups[0], tally);
      evens += count_class<1>(search, start, groups[1], tally);
      evens += count_class<2>(search, start, groups[2], tally);
    } else {
      for (u32 word = threadIdx.x; word < kSearchTileWords; word += blockDim.x)
        evens += search.run(memory.held.data() + kMarginWords + word,
                            start + u64{word} * kPlaneWordWidth, tally);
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
    const Grid grid{(tiles.stop - tiles.start) / (leads ? 1 : kBlockTiles) + 1,
                    std::min(piece.limits.threads_per_block, kHeldGroups), sizeof(BlockMemory)};
    launch(follows && !reducer.record ? search_tiles<true> : search_tiles<false>, grid,
           piece.chunk.stream, piece.chunk.bits, tiles, rounds, leads, follows,
           static_cast<Findings*>(piece.cells));
  };

  const u32 tiles = divide_up(piece.chunk.bits.size(), 4 * kTileGroups);
  if (rounds >= kMostQuickRounds / 2 || tiles <= kLeadingTiles)
    return search({0, tiles - 1}, false, false);
  search({0, kLeadingTiles - 1}, true, false);
  search({kLeadingTiles, tiles - 1}, false, true);
}

const bool is_search_known = run_on_device<LeastPrimes>(queue_search);

}  // namespace
}  // namespace warpsieve::gpu
