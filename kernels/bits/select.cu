#include "kernels/bits/fold.hpp"
#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/scan/scan.hpp"

namespace warpsieve::gpu {
namespace {

// A warp takes a slice, 32 words at a time.
template <class Kind>
__global__ void count_slices(PrimeBits bits, Kind selector, u32* counts) {
  const u32 first = warp_index_in_grid() * kSliceWords;
  if (first >= bits.size()) return;
  u32 count = 0;
  for (u32 word = first + lane_index(); word < min(first + kSliceWords, bits.size());
       word += kWarpSize) {
    count += numbers_selected<Kind>(selector.mask(bits, word));
  }
  count = warp_sum(count);
  if (lane_index() == 0) counts[warp_index_in_grid()] = count;
}

// The lanes pool their bits first, so that the warp's stores are contiguous.
__device__ void write_pooled(u64 first_word_start, u64 mask, u32 through_lane, u64* numbers) {
  u16* const pool = shared_memory<u16>();
  u32 place = through_lane - count_ones(mask);
  __syncwarp();
  for_each_one(mask, [&](u32 bit) { pool[place++] = static_cast<u16>(64 * lane_index() + bit); });
  __syncwarp();
  const u32 total = from_last_lane(through_lane);
  for (u32 i = lane_index(); i < total; i += kWarpSize)
    numbers[i] = first_word_start + offset_of_bit(pool[i]);
}

template <class Kind>
__global__ void write_slices(PrimeBits bits, Kind selector, const u32* starts, u32 begin,
                             u64* numbers) {
  const u32 slice = begin + blockIdx.x;
  if (starts[slice] == starts[slice + 1]) return;
  numbers += starts[slice] - starts[begin];
  for (u32 word = slice * kSliceWords + lane_index(); word < (slice + 1) * kSliceWords;
       word += kWarpSize) {
    const u64 mask = word < bits.size() ? selector.mask(bits, word) : 0;
    const u32 through_lane = warp_inclusive_sum(numbers_selected<Kind>(mask));
    if constexpr (Kind::kWithSuccessor) {
      write_selected<Kind>(bits, word, mask,
                           numbers + (through_lane - numbers_selected<Kind>(mask)));
    } else {
      write_pooled(bits.origin() + u64{word - lane_index()} * kWordWidth, mask, through_lane,
                   numbers);
    }
    numbers += from_last_lane(through_lane);
  }
}

}  // namespace

void count_selected(const PrimeBits& bits, const Selector& selector, u32* starts,
                    const DeviceLimits& limits, StreamHandle stream) {
  constexpr u32 kWarps = 4;
  const u32 slices = divide_up(bits.size(), kSliceWords);
  const auto launch_kind = [&]<class Kind>(const Kind& kind) {
    launch(count_slices<Kind>, {divide_up(slices, kWarps), kWarps * kWarpSize}, stream, bits, kind,
           starts);
  };
  std::visit(launch_kind, selector);
  scan_counts(starts, slices, limits, stream);
}

void write_selected_slices(const PrimeBits& bits, const Selector& selector, const u32* starts,
                           u32 begin, u32 end, u64* numbers, StreamHandle stream) {
  const auto launch_kind = [&]<class Kind>(const Kind& kind) {
    launch(write_slices<Kind>, {end - begin, kWarpSize, u64{64} * kWarpSize * sizeof(u16)}, stream,
           bits, kind, starts, begin, numbers);
  };
  std::visit(launch_kind, selector);
}

}  // namespace warpsieve::gpu
