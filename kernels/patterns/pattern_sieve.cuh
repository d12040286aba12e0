// A block sieves one class of a pattern's wheel at a time, in shared memory. The marking loops are
// those of the sieve of all primes. Tables of whole words cross off the smallest primes' roots.
#pragma once

#include "kernels/block/block.cuh"
#include "kernels/patterns/pattern_sieve.hpp"
#include "kernels/runtime/launch.cuh"
#include "kernels/sieve/marking.cuh"

namespace warpsieve::gpu {

static_assert(patterns::ClassGrid::kLengthStep == kRowLength);

// A warp holds this many rows in registers while all the tables pass by.
inline constexpr u32 kTileRows = 16;

// A lane's words of a tile. Bit j of word r stands for first + (kRowLength·r + 32·j)·modulus.
struct Tile {
  std::array<u32, kTileRows> marks;
  u64 first;
  u64 modulus;
  u32 segment;
  u32 row;

  __device__ u32 survivors() const {
    u32 count = 0;
#pragma unroll
    for (const u32 word : marks) count += __popc(~word);
    return count;
  }
};

// `first` is the index of the warp's first position. Each lane holds one table, and counts in
// bytes.
__device__ inline void merge_tables(const WordTables& tables, u64 first, Tile& tile) {
  using Entry = WordTable::Entry;
  constexpr u32 kBytes = sizeof(Entry);
  const WordTable held = lane_index() < tables.size ? tables.tables[lane_index()] : WordTable{};
  const u32 held_period = kBytes * held.period.value();
  const u32 held_start = held_period - kBytes * held.period.first_hit(first);
  for (u32 holder = 0; holder < tables.size; ++holder) {
    const auto* const entries = reinterpret_cast<const u8*>(
        tables.entries + from_lane(held.first_entry, holder) + lane_index());
    const u32 period = from_lane(held_period, holder);
    const u32 step = from_lane(kBytes * held.step, holder);
    u32 place = from_lane(held_start, holder);
#pragma unroll
    for (u32 row = 0; row < kTileRows; row += 2) {
      place = min(place, place - period);
      const Entry entry = *reinterpret_cast<const Entry*>(entries + place);
      tile.marks[row] |= entry.words[0];
      tile.marks[row + 1] |= entry.words[1];
      place += step;
    }
  }
}

// Taking the marks clears the segment for the next. Returns their sum as words.
template <class Epilogue>
__device__ u32 finish_segment(const Target<BitSegment>& target, const PatternLaunch& sieve,
                              Epilogue& epilogue) {
  const u32 rows = target.length / kRowLength;
  const u64 modulus = sieve.grid.modulus;
  u32 sum = 0;
  for (u32 row = warp_index() * kTileRows; row < rows; row += warps_in_block() * kTileRows) {
    const u64 first = target.progression.first + u64{row} * kRowLength * modulus;
    Tile tile{{}, first + lane_index() * modulus, modulus, target.progression.index, row};
#pragma unroll
    for (u32 i = 0; i < kTileRows; ++i) {
      tile.marks[i] = row + i < rows
                          ? target.segment.take_marks((row + i) * kWarpSize + lane_index())
                          : kMaxU32;
      sum += tile.marks[i];
    }
    merge_tables(sieve.tables, first, tile);
    epilogue.add(tile);
  }
  return sum;
}

template <class Epilogue>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    sieve_classes(const __grid_constant__ PatternLaunch sieve, Epilogue epilogue) {
  const BitSegment segment(shared_memory<u8>());
  block_clear(shared_memory<u8>(), sieve.grid.length / 8);

  u32 done = 0;
  u32 checksum = 0;
  for (u64 number = sieve.segments.start + blockIdx.x; number <= sieve.segments.stop;
       number += gridDim.x, ++done) {
    const patterns::ClassSegment own = sieve.grid.segment(number, sieve.residues);
    if (own.size == 0 && !Epilogue::kTakesEmptySegments) continue;
    // All have the full length, as marks past a shorter one would spoil the next.
    const Target<BitSegment> target{
        {own.first, 0, own.size, static_cast<u32>(number)}, segment, sieve.grid.length};
    mark_composites(target, ListVisits<RootSequence>{sieve.roots, own.first}, sieve.tiers,
                    sieve.hits, [](u32* /*tickets*/) {});
    checksum += finish_segment(target, sieve, epilogue);
  }
  epilogue.finish();
  warp_add_to(sieve.checksum, checksum);
  if (threadIdx.x == 0) atomicAdd(reinterpret_cast<unsigned long long*>(sieve.segments_done), done);
}

template <class Epilogue>
void launch_pattern_sieve(const PatternLaunch& sieve, Epilogue epilogue, StreamHandle stream) {
  launch(sieve_classes<Epilogue>,
         {sieve.blocks, sieve.threads, sieve.grid.length / 8 + kSpareBytes}, stream, sieve,
         epilogue);
}

}  // namespace warpsieve::gpu
