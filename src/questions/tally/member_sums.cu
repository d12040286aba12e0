// Sums over the members of a pattern's matches.
#include "kernels/patterns/pattern_sieve.cuh"
#include "questions/tally/limbs.cuh"
#include "questions/tally/sum_kernels.hpp"

namespace warpsieve::gpu {
namespace {

using namespace sums;

__device__ constexpr LogarithmTable kLogarithms;

template <Summand Of, class Number>
__device__ void add_members(DeviceSpan<const patterns::Member> members, u64 index, WideSum& sum) {
  for (u32 member = 0; member < static_cast<u32>(members.size); ++member)
    sum += term_for<Of>(static_cast<Number>(members.data[member].at(index)), kLogarithms);
}

template <Summand Of, class Number>
struct AddTerms {
  DeviceSpan<const patterns::Member> members;

  __device__ void operator()(u64 index, WideSum& sum) const {
    add_members<Of, Number>(members, index, sum);
  }
};

struct AddOne {
  __device__ void operator()(u64 /*index*/, WideSum& sum) const { ++sum.low; }
};

// Neighbours in a list mostly come from one tile. So a thread takes several, and touches a total
// only when the bin changes.
constexpr u32 kNeighbours = 8;

template <class Add>
__global__ void add_to_bins(IndexList list, patterns::Bins bins, Range held, Add add,
                            LimbSums* totals) {
  const u64 size = *list.size;
  u64 bin = held.start;
  WideSum sum;
  for (u64 first = thread_index_in_grid() * kNeighbours; first < size;
       first += threads_in_grid() * kNeighbours) {
    for (u64 place = first; place < std::min(first + kNeighbours, size); ++place) {
      const u64 index = list.indices[place];
      const u64 own = bins.at(index);
      if (!held.contains(own)) continue;
      if (own != bin) {
        add_limbs(totals + (bin - held.start), sum);
        bin = own;
        sum = {};
      }
      add(index, sum);
    }
  }
  held.start == held.stop ? warp_add_limbs(totals, sum)
                          : add_limbs(totals + (bin - held.start), sum);
}

// The lanes have unequal shares of a tile's survivors, so they first pool them. The pool is the
// tile's own rows of the segment, which have just been cleared and must be left so.
template <Summand Of>
struct SumSurvivors {
  static constexpr bool kTakesEmptySegments = false;

  DeviceSpan<const patterns::Member> members;
  LimbSums* total;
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
        add_members<Of, u64>(members, first + pool[place] * tile.modulus, sum);
    }
    __syncwarp();
    for (u32 place = lane_index(); place < min(capacity, survivors); place += kWarpSize)
      pool[place] = 0;
  }

  __device__ void finish() const { warp_add_limbs(total, sum); }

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

}  // namespace

void sum_by_bin(IndexList indices, const MemberSums& sums, const patterns::Bins& bins, Range held,
                u128 greatest, const DeviceLimits& limits, StreamHandle stream) {
  const Grid grid = grid_for_items(u64{limits.multiprocessors} * limits.threads_per_block, limits);
  const auto launch_with = [&]<class Add>(Add add) {
    launch(add_to_bins<Add>, grid, stream, indices, bins, held, add, sums.totals);
  };
  if (!sums.summand) return launch_with(AddOne{});
  with_summand(*sums.summand, [&]<Summand Of>() {
    greatest > kMaxU64 ? launch_with(AddTerms<Of, u128>{sums.members})
                       : launch_with(AddTerms<Of, u64>{sums.members});
  });
}

void sum_pattern_survivors(const PatternLaunch& sieve, const MemberSums& sums,
                           StreamHandle stream) {
  with_summand(sums.summand.value(), [&]<Summand Of>() {
    launch_pattern_sieve(
        sieve, SumSurvivors<Of>{sums.members, sums.totals, sieve.grid.length / kRowLength}, stream);
  });
}

}  // namespace warpsieve::gpu
