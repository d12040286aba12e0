// Sums on the device: by the moments of bits, within the pattern sieve, or a match at a time.
#include "kernels/block/block.cuh"
#include "kernels/patterns/pattern_sieve.cuh"
#include "matches/reducer.cuh"
#include "questions/tally/reducers.hpp"

namespace warpsieve::gpu {
namespace {

using namespace sums;

constexpr u32 kSumThreads = 256;
static_assert(kTileWords == kMostRunWords * kWarpSize);

__device__ constexpr LogarithmTable kLogarithms;
__device__ constexpr ByteMoments kByteMoments;

// A warp takes a tile at a time, and keeps its sum until the step changes.
template <Summand Of>
__global__ void __launch_bounds__(kSumThreads)
    sum_tiles(PrimeBits bits, Bins bins, u64 mask, WideSum* column) {
  ByteMoments& byte_moments = *shared_memory<ByteMoments>();
  block_copy(byte_moments.entries.data(), kByteMoments.entries.data(), kByteMoments.entries.size());
  __syncthreads();

  constexpr u64 kTileWidth = u64{kTileWords} * kWordWidth;
  WideSum sum;
  u32 row = 0;
  for (u64 tile = bits.range.start / kTileWidth + warp_index_in_grid();
       tile <= bits.range.stop / kTileWidth; tile += warps_in_grid()) {
    for (Range rest = in_tile({std::max(tile * kTileWidth, bits.range.start), bits.range.stop});;) {
      const Range part = bins.in_step(rest);
      if (const u32 own_row = bins.row_of(part.start); own_row != row)
        warp_add_atomically(column[u64{std::exchange(row, own_row)} * bins.modulus()],
                            std::exchange(sum, {}));
      const TilePart words(bits, part, mask);
      words.add_run<Of>(words.begin + lane_index(), words.end, kWarpSize, byte_moments, kLogarithms,
                        sum);
      if (part.stop == rest.stop) break;
      rest.start = part.stop + 1;
    }
  }
  warp_add_atomically(column[u64{row} * bins.modulus()], sum);
}

// The lanes have unequal shares of a tile's survivors, so they first pool them. The pool is the
// tile's own rows of the segment, which have just been cleared and must be left so.
template <Summand Of>
struct SumSurvivors {
  static constexpr bool kTakesEmptySegments = false;

  DeviceSpan<const patterns::Member> members;
  WideSum* total;
  u32 rows;  // of a segment
  WideSum sum;

  __device__ void add(const Tile& tile) {
    u16* const pool = shared_memory<u16>() + std::size_t{tile.row} * (kRowLength / 16);
    const u32 capacity = min(kTileRows, rows - tile.row) * (kRowLength / 16);
    const u32 through_lane = warp_inclusive_sum(tile.survivors());
    const u32 survivors = from_last_lane(through_lane);
    const u64 first = from_lane(tile.first, 0);
    for (u32 done = 0; done < survivors; done += capacity) {
      __syncwarp();
      fill(pool, capacity, through_lane - done, tile);
      __syncwarp();
      for (u32 place = lane_index(); place < min(capacity, survivors - done); place += kWarpSize)
        add_members(first + pool[place] * tile.modulus);
    }
    __syncwarp();
    for (u32 place = lane_index(); place < min(capacity, survivors); place += kWarpSize)
      pool[place] = 0;
  }

  __device__ void finish() const { warp_add_atomically(*total, sum); }

  __device__ void add_members(u64 index) {
    for (u32 member = 0; member < static_cast<u32>(members.size); ++member)
      sum += term_for<Of>(static_cast<u64>(members.data[member].at(index)), kLogarithms);
  }

  // A lane's survivors take the places before `end`, if those lie in the pool.
  __device__ static void fill(u16* pool, u32 capacity, u32 end, const Tile& tile) {
#pragma unroll
    for (u32 row = 0; row < kTileRows; ++row) {
      for (u32 left = ~tile.marks[row]; left != 0;) {
        const u32 bit = highest_bit(left);
        left ^= 1U << bit;
        if (--end < capacity)
          pool[end] = static_cast<u16>(row * kRowLength + bit * kWarpSize + lane_index());
      }
    }
  }
};

template <Summand Of>
struct SumEach : SumMembers {
  __device__ void add(u64 index, auto& cells) const {
    cells.add(bins.at(index), terms_at<Of>(index, kLogarithms));
  }
};

template <Summand Of>
void queue_sums(const SumMembers& reducer, const DevicePiece& piece) {
  const auto& [bits, room, stream, grid, planes] = piece.chunk;
  auto* const cells = static_cast<WideSum*>(piece.cells);
  if (planes != nullptr) return sum_planes(piece);
  if (piece.sieve != nullptr) {
    return launch_pattern_sieve(
        *piece.sieve, SumSurvivors<Of>{piece.members, cells, piece.sieve->grid.length / kRowLength},
        stream);
  }
  if (bits.words == nullptr || !reducer.takes_moments || reducer.masks.size == 0)
    return reduce_by_steps(SumEach<Of>{reducer}, piece);
  for (u32 i = 0; i < reducer.masks.size; ++i) {
    launch(sum_tiles<Of>,
           {std::min(8 * piece.limits.multiprocessors, bits.size() / kTileWords + 1),
            std::min(piece.limits.threads_per_block, kSumThreads), sizeof(ByteMoments)},
           stream, bits, reducer.bins, reducer.masks.masks[i], cells + reducer.masks.residues[i]);
  }
}

const bool is_known =
    run_on_device<SumMembers>([](const SumMembers& reducer, const DevicePiece& piece) {
      with_summand(reducer.summand, [&]<Summand Of>() { queue_sums<Of>(reducer, piece); });
    });

}  // namespace
}  // namespace warpsieve::gpu
