// The kernels of the reducer of gaps. It counts them in shared memory, or picks out the large ones.
#include "kernels/scan/scan.hpp"
#include "matches/reducer.cuh"
#include "questions/gaps/reducer.hpp"

namespace warpsieve::gpu {
namespace {

using gaps::GapReducer;
using Cell = GapReducer::Cell;

struct GlobalCells {
  Cell* cells;

  __device__ Cell add(u64 place, const Cell& value) const {
    atomicMax(reinterpret_cast<unsigned long long*>(&cells[place].first_complement),
              value.first_complement);
    return {add_atomically(cells[place].amount, value.amount)};
  }
};

// A block's counters for the smaller gaps, each with the complement of the first place that has it.
struct BlockGaps {
  static constexpr u32 kSize = 2048;

  std::array<u32, kSize> counts;
  std::array<u32, kSize> firsts;

  // The whole block calls this. Counter i stands for a gap of i steps.
  template <class IndexAt>
  __device__ void finish(const GapReducer& reducer, u64 step, IndexAt index_at,
                         GlobalCells cells) const {
    __syncthreads();
    for (u32 i = threadIdx.x; i < kSize; i += blockDim.x) {
      if (counts[i] != 0) cells.add(reducer.bin_of(i * step), {counts[i], ~index_at(~firsts[i])});
    }
  }
};

// Gaps are measured in bytes of counters, which saves a multiplication for each.
constexpr u32 kBytesPerNumber = sizeof(u32) / 2;

struct WordGaps {
  u32 first = 0;  // the places of the first and the last prime
  u32 last = 0;
  u32 largest = 0;
};

// Counts the gaps within a word. `places` has those of a word's bits, and `counters` is a
// shared_address().
__device__ WordGaps count_gaps_in(u64 primes, const u32* places, u32 counters) {
  const u32 first = primes != 0 ? places[lowest_one(primes)] : 0;
  WordGaps gaps{first, first};
#pragma unroll
  for (const u32 first_bit : {0, 32}) {
#pragma unroll 2
    for (auto half = static_cast<u32>((primes & (primes - 1)) >> first_bit); half != 0;
         half &= half - 1) {
      const u32 place = places[first_bit + __popc(~half & (half - 1))];
      const u32 gap = place - std::exchange(gaps.last, place);
      shared_add_one(counters + gap);
      gaps.largest = max(gaps.largest, gap);
    }
  }
  __syncwarp();
  return gaps;
}

// Counts the gaps that start in this lane's word, and returns the largest one's counter. The last
// lane only tells the one before it where its primes start. A gap with no counter below `size`
// goes to `add_large`, with the offset of its end.
template <class AddLarge>
__device__ u32 count_gaps_from(const PrimeBits& bits, u32 word, u64 primes, const u32* places,
                               u32 counters, u32 size, AddLarge add_large) {
  const bool is_last_lane = lane_index() == kWarpSize - 1;
  const WordGaps own =
      count_gaps_in(is_last_lane ? primes & (0 - primes) : primes, places, counters);
  const u32 next_first = from_lane(own.first, lane_index() + 1);
  if (is_last_lane || primes == 0) return 0;
  u32 following = kBytesPerNumber * kWordWidth + next_first;
  if (next_first == 0) {
    const u64 offset = offset_of_following(bits, word);
    const bool is_large = kBytesPerNumber * offset >= own.last + size * sizeof(u32);
    if (is_large) add_large(own.last / kBytesPerNumber, offset);
    if (is_large || offset == 0) return own.largest / sizeof(u32);
    following = kBytesPerNumber * offset;
  }
  shared_add_one(counters + following - own.last);
  return max(following - own.last, own.largest) / sizeof(u32);
}

// There is a counter for each even gap. The first of each is noted only for words that may have it,
// which soon become rare.
__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    count_bit_gaps(GapReducer reducer, PrimeBits bits, u32 size, GlobalCells cells) {
  __shared__ std::array<u32, 64> places;
  BlockGaps& block = *shared_memory<BlockGaps>();
  for (u32 i = threadIdx.x; i < places.size(); i += blockDim.x)
    places[i] = kBytesPerNumber * offset_of_bit(i);
  for (u32 i = threadIdx.x; i < BlockGaps::kSize; i += blockDim.x) {
    block.counts[i] = 0;
    block.firsts[i] =
        reducer.bin_of(u64{2} * i) < reducer.bins ? 0 : kMaxU32;  // or it is never awaited
  }
  __syncthreads();

  constexpr u32 kWarpWords = kWarpSize - 1;
  const u32 stride = warps_in_grid() * kWarpWords;
  const auto read = [&](u32 word) { return word < bits.size() ? bits.words[word] : 0; };
  u64 next_primes = read(warp_index_in_grid() * kWarpWords + lane_index());
  const u32 address = pinned_address(block.counts.data());
  u32 least_unseen = 1;  // each smaller counter's gap has been noted before this warp's words
  for (u32 first = warp_index_in_grid() * kWarpWords; first < bits.size(); first += stride) {
    const u32 word = first + lane_index();
    const u64 primes = std::exchange(next_primes, read(word + stride));
    const auto add_large = [&](u32 offset, u64 next_offset) {
      const u64 start = bits.number_at(word, 0) - 1;
      reducer.add(start + offset, start + next_offset, cells);
    };
    const u32 largest =
        count_gaps_from(bits, word, primes, places.data(), address, size, add_large);
    if (__any_sync(kAllLanes, largest >= least_unseen) == 0) continue;

    for (u32 seen = kAllLanes; seen == kAllLanes && least_unseen + kWarpSize < BlockGaps::kSize;) {
      const u32 first_bit = ~atomicMax(&block.firsts[least_unseen + lane_index()], 0);
      seen = __ballot_sync(kAllLanes, first_bit < 64 * first);
      least_unseen += __popc(seen & ~(seen + 1));
    }
    if (largest < least_unseen) continue;
    for_each_gap(bits, word, [&](u32 bit, u64 gap) {
      if (gap / 2 < size) atomicMax(&block.firsts[gap / 2], ~(64 * word + bit));
    });
  }
  const auto index_at = [&](u32 bit) { return bits.number_at(bit); };
  block.finish(reducer, 2, index_at, cells);
}

// Each block takes its own part of the list, and has a counter for each of the first bins.
__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    count_list_gaps(GapReducer reducer, DeviceSpan<const u64> list, GlobalCells cells) {
  BlockGaps& block = *shared_memory<BlockGaps>();
  for (u32 i = threadIdx.x; i < BlockGaps::kSize; i += blockDim.x)
    block.counts[i] = block.firsts[i] = 0;
  __syncthreads();

  const u64 share = divide_up(list.size, u64{gridDim.x});
  const u64 begin = blockIdx.x * share;
  const auto index_at = [&](u32 place) { return list.data[begin + place]; };
  for (u32 place = threadIdx.x; place < share && begin + place + 1 < list.size;
       place += blockDim.x) {
    const u64 bin = reducer.bin_of(index_at(place + 1) - index_at(place));
    if (bin < min(reducer.bins, u32{BlockGaps::kSize})) {
      atomicAdd(&block.counts[bin], 1);
      atomicMax(&block.firsts[bin], ~place);
    } else {
      reducer.add(index_at(place), index_at(place + 1), cells);
    }
  }
  block.finish(reducer, reducer.unit, index_at, cells);
}

// An item is a word of bits, or a place in a list.
struct GapItems {
  GapReducer reducer;
  PrimeBits bits;
  DeviceSpan<const u64> list;
  u64 size;

  template <class Visit>
  __device__ void for_each_large(u64 item, Visit visit) const {
    if (item >= size) return;
    if (bits.words != nullptr) return reducer.for_each_large(bits, static_cast<u32>(item), visit);
    const u64 gap = list.data[item + 1] - list.data[item];
    if (gap >= reducer.least) visit(list.data[item], gap);
  }
};

// A warp takes a slice of the items. It counts their large gaps, or else writes those in order.
template <bool Writes>
__global__ void pick_large_gaps(GapItems items, u64 slice_size, u32* starts, Cell* cells) {
  const u32 slice = warp_index_in_grid();
  if (Writes && slice == 0 && lane_index() == 0) cells->amount = starts[warps_in_grid()];
  if (Writes && starts[slice] == starts[slice + 1]) return;
  u32 place = Writes ? starts[slice] : 0;
  for (u64 i = lane_index(); i < slice_size; i += kWarpSize) {
    const u64 item = slice * slice_size + i;
    u32 count = 0;
    items.for_each_large(item, [&](u64 /*index*/, u64 /*gap*/) { ++count; });
    if constexpr (Writes) {
      const u32 through_lane = warp_inclusive_sum(count);
      u32 own = place + through_lane - count;
      items.for_each_large(count != 0 ? item : items.size, [&](u64 index, u64 gap) {
        if (own < items.reducer.capacity) cells[1 + own++] = {gap, ~index};
      });
      count = from_last_lane(through_lane);
    }
    place += count;
  }
  if constexpr (!Writes) {
    place = warp_sum(place);
    if (lane_index() == 0) starts[slice] = place;
  }
}

void queue_gaps(const GapReducer& reducer, const DevicePiece& piece) {
  constexpr u32 kWarps = 4;
  constexpr u32 kLeastSlice = 8 * kWarpSize;
  const auto& [bits, limits, stream] = std::tie(piece.chunk.bits, piece.limits, piece.chunk.stream);
  const u64 size = bits.words != nullptr ? bits.size() : piece.list.size - 1;
  Cell* const cells = static_cast<Cell*>(piece.cells);
  if (size == 0) return;

  if (reducer.bins == 1) {
    const GapItems items{reducer, bits, piece.list, size};
    const u64 blocks =
        std::min<u64>(divide_up(size, u64{kWarps} * kLeastSlice), GapReducer::kMostSlices / kWarps);
    const u64 slice_size = divide_up(size, blocks * kWarps * kWarpSize) * kWarpSize;
    auto* const starts = reinterpret_cast<u32*>(cells + 1 + reducer.capacity);
    const Grid grid{blocks, kWarps * kWarpSize};
    launch(pick_large_gaps<false>, grid, stream, items, slice_size, starts, cells);
    scan_counts(starts, blocks * kWarps, limits, stream);
    return launch(pick_large_gaps<true>, grid, stream, items, slice_size, starts, cells);
  }

  // The blocks are few, as each adds all its counters.
  const Grid grid{
      std::min(divide_up(size, u64{limits.threads_per_block}), u64{2} * limits.multiprocessors),
      limits.threads_per_block, sizeof(BlockGaps)};
  if (bits.words == nullptr)
    return launch(count_list_gaps, grid, stream, reducer, piece.list, GlobalCells{cells});
  const auto counters =
      static_cast<u32>(std::min<u64>(reducer.bins * reducer.unit / 2, BlockGaps::kSize));
  launch(count_bit_gaps, grid, stream, reducer, bits, counters, GlobalCells{cells});
}

const bool knows_gaps = run_on_device<GapReducer>(queue_gaps);

}  // namespace
}  // namespace warpsieve::gpu
