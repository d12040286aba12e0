#include "kernels/bits/interleave.hpp"

#include "kernels/block/block.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::gpu {
namespace {

// A turn of the wheel of 2310 is 77 bytes. Its 616 bits are interleaved in 20 groups of 32.
using LargeWheel = Wheel<2310>;
constexpr u32 kTurnBytes = LargeWheel::kModulus / kByteWidth;
constexpr u32 kGroups = divide_up(8 * kTurnBytes, 32U);
constexpr u16 kNoClass = 0xffff;

// A block takes half of the lanes of one row: 32 runs of 16 turns each.
constexpr u32 kRunTurns = kWarpSize / 2;
constexpr u32 kRunBytes = kRunTurns * kTurnBytes;

__device__ constexpr auto kClassOfBit = [] {
  std::array<u16, std::size_t{32} * kGroups> table{};
  u16 next_class = 0;
  for (u32 bit = 0; bit < table.size(); ++bit) {
    const bool is_class =
        bit < 8 * kTurnBytes && is_on_wheel(offset_of_bit(bit), LargeWheel::kModulus);
    table[bit] = is_class ? next_class++ : kNoClass;
  }
  return table;
}();

// Bit j of word k becomes bit k of word j.
template <u32 Distance = 16, u32 LowBits = 0x0000ffff>
__device__ __forceinline__ void transpose(std::array<u32, 32>& words) {
#pragma unroll
  for (u32 low = 0; low < 32; ++low) {
    if ((low & Distance) != 0) continue;
    const u32 high = words[low + Distance];
    words[low + Distance] = select_bits(LowBits, words[low] >> Distance, high);
    words[low] = select_bits(LowBits, words[low], high << Distance);
  }
  if constexpr (Distance > 1) transpose<Distance / 2, LowBits ^ LowBits << Distance / 2>(words);
}

__global__ void interleave_large_wheel(SegmentGrid grid, const u32* planes, u8* out) {
  const u32 row = blockIdx.x / 2;
  const u32 first_lane = blockIdx.x % 2 * kRunTurns;
  const u32 words_per_plane = grid.length / 32;
  const u32 rows_per_layer = grid.length / kRowLength;
  const u32 own_word = row % rows_per_layer * kWarpSize + first_lane;
  const u32* own_planes =
      planes + u64{row / rows_per_layer} * LargeWheel::kClasses * words_per_plane + own_word;
  // The sieve stores no row that starts past the range.
  const u64 reach = grid.range.stop - grid.base() - u64{row} * kRowLength * LargeWheel::kModulus;
  const auto last_offset = static_cast<u32>(std::min<u64>(reach, LargeWheel::kModulus));

  for (u32 task = threadIdx.x; task < kGroups * kRunTurns; task += blockDim.x) {
    const u32 group = task / kRunTurns;
    const u32 turn = task % kRunTurns;
    std::array<u32, 32> words;
#pragma unroll
    for (u32 bit = 0; bit < 32; ++bit) {
      const u32 plane = kClassOfBit[32 * group + bit];
      const bool stored =
          plane != kNoClass && group * 4 * kByteWidth + offset_of_bit(bit) <= last_offset;
      words[bit] = stored ? own_planes[plane * words_per_plane + turn] : 0;
    }
    transpose(words);
    const u32 first_byte = turn * kTurnBytes + 4 * group;
    u8* bytes = shared_memory<u8>() + first_byte;
#pragma unroll
    for (u32 byte = 0; byte < 4; ++byte) {
      if (4 * group + byte >= kTurnBytes) break;
#pragma unroll
      for (u32 run = 0; run < 32; ++run)
        bytes[run * kRunBytes + byte] = static_cast<u8>(words[run] >> 8 * byte);
    }
  }
  __syncthreads();

  constexpr u32 kRunQuads = kRunBytes / sizeof(uint4);
  auto* quads = reinterpret_cast<uint4*>(out + (u64{row} * kRowLength + first_lane) * kTurnBytes);
  for (u32 quad = threadIdx.x; quad < 32 * kRunQuads; quad += blockDim.x) {
    quads[quad + quad / kRunQuads * kRunQuads] = shared_memory<uint4>()[quad];
  }
}

// A thread makes four bytes, from 20 positions of each of the two classes.
__global__ void interleave_wheel_of_6(SegmentGrid grid, const u32* planes, u32* out, u32 count) {
  const u32 words_per_plane = grid.length / 32;
  const u64 reach = grid.range.stop - grid.base();
  const auto word_of = [&](u32 wheel_class, u32 word) -> u64 {
    if (u64{word} * 32 * 6 + 1 + u64{4} * wheel_class > reach) return 0;
    return planes[(word / words_per_plane * 2 + wheel_class) * words_per_plane +
                  word % words_per_plane];
  };
  for (u64 index = thread_index_in_grid(); index < count; index += threads_in_grid()) {
    const auto word = static_cast<u32>(20 * index / 32);
    std::array<u32, 2> classes;
#pragma unroll
    for (u32 c = 0; c < 2; ++c) {
      classes[c] =
          static_cast<u32>((word_of(c, word + 1) << 32 | word_of(c, word)) >> 20 * index % 32);
    }
    u32 bits = 0;
#pragma unroll
    for (u32 bit = 0; bit < 32; ++bit) {
      bits |= (classes[offset_of_bit(bit) % 6 / 4] >> offset_of_bit(bit) / 6 & 1) << bit;
    }
    out[index] = bits;
  }
}

}  // namespace

PrimeBits interleave_planes(const SegmentGrid& grid, const u32* planes, void* room,
                            const DeviceLimits& limits, StreamHandle stream) {
  const PrimeBits from_base{{grid.base(), grid.range.stop}, static_cast<const u64*>(room)};
  if (grid.kernel == Kernel::kMod6Bytes) {
    const u32 count = 2 * from_base.size();
    launch(interleave_wheel_of_6, grid_for_items(count, limits), stream, grid, planes,
           static_cast<u32*>(room), count);
  } else {
    const u64 rows = divide_up(from_base.size() * sizeof(u64), kRowLength * kTurnBytes);
    launch(interleave_large_wheel,
           {2 * rows, std::min(limits.threads_per_block, kGroups * kRunTurns), u64{32} * kRunBytes},
           stream, grid, planes, static_cast<u8*>(room));
  }
  return from_base.within(grid.range);
}

}  // namespace warpsieve::gpu
