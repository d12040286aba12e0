// The sieve kernel: a block sieves one arithmetic progression at a time, in shared memory.
// CUDA loads a source file's kernels together, so three files share out the family's members.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "kernels/block/block.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/sieve/epilogues.cuh"
#include "kernels/sieve/marking.cuh"
#include "kernels/sieve/patterns.cuh"
#include "kernels/sieve/sieve.hpp"

namespace warpsieve::gpu {

template <class Wheel, class Segment>
__device__ Survivors take_survivors(const Target<Segment>& target, u32 word, u32 more_marks) {
  return {.bits = ~(target.segment.take_marks(word) | more_marks),
          .segment = target.progression.index,
          .word = word,
          .first_number = target.template first_number_of<Wheel>(word),
          .stride = Segment::kBitStride * Wheel::kModulus};
}

template <class Wheel, class Epilogue>
__device__ void finish_segment(const Target<BitSegment>& target, Epilogue& epilogue) {
  constexpr u32 kRowsAtOnce = 4;
  const u32 words = target.length / 32;
  u32 word = warp_index() * kRowsAtOnce * kWarpSize + lane_index();
#pragma unroll 1
  for (; word + (kRowsAtOnce - 1) * kWarpSize < words; word += kRowsAtOnce * blockDim.x) {
#pragma unroll
    for (u32 row = 0; row < kRowsAtOnce; ++row)
      epilogue.add(take_survivors<Wheel>(target, word + row * kWarpSize, 0));
  }
#pragma unroll 1
  for (; word < words; word += kWarpSize) epilogue.add(take_survivors<Wheel>(target, word, 0));
}

template <class Wheel, class Epilogue>
__device__ void finish_segment(const Target<ByteSegment>& target, Epilogue& epilogue) {
  constexpr u32 kRowsAtOnce = 8;
  const u32 words = target.length / 32;
  for (u32 first = warp_index() * kRowsAtOnce * kWarpSize + lane_index(); first < words;
       first += kRowsAtOnce * blockDim.x) {
    const SmallPrimePatterns<Wheel, ByteSegment> patterns(
        target.template first_number_of<Wheel>(first));
#pragma unroll
    for (u32 row = 0; row < kRowsAtOnce; ++row) {
      if (const u32 word = first + row * kWarpSize; word < words)
        epilogue.add(take_survivors<Wheel>(target, word, patterns.in_row(row)));
    }
  }
}

// Finishing a segment clears it for the next, which is never longer.
template <class Wheel, class Segment, class Epilogue>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    sieve_progressions(const __grid_constant__ SieveLaunch sieve, Epilogue epilogue) {
  const Segment segment(shared_memory<u8>());
  block_clear(shared_memory<u8>(), sieve.grid.length / Segment::kPositionsPerByte);

  for (u32 index = blockIdx.x; index < sieve.grid.layers * Wheel::kClasses; index += gridDim.x) {
    const Progression progression = progression_at<Wheel>(sieve.grid, index);
    if (progression.end == 0) break;
    const Target<Segment> target{progression, segment, round_up(progression.end, kRowLength)};
    mark_composites(target, visits_of<Wheel>(sieve, progression), sieve.tiers, sieve.hits,
                    [&](u32* tickets) { mark_patterns<Wheel>(target, tickets); });
    finish_segment<Wheel>(target, epilogue);
  }
  epilogue.finish();
}

template <Kernel Member>
using SegmentOf = std::conditional_t<positions_per_byte(Member) == 1, ByteSegment, BitSegment>;

// Launches the member of the family that the grid names. Only the listed ones are compiled.
template <Kernel Member, Kernel... Others, class Epilogue>
void launch_sieve(const SieveLaunch& sieve, Epilogue epilogue, StreamHandle stream) {
  if (sieve.grid.kernel == Member) {
    launch(
        sieve_progressions<Wheel<modulus_of(Member)>, SegmentOf<Member>, Epilogue>,
        {sieve.blocks, sieve.threads, sieve.grid.length / positions_per_byte(Member) + kSpareBytes},
        stream, sieve, epilogue);
  } else if constexpr (sizeof...(Others) != 0) {
    launch_sieve<Others...>(sieve, epilogue, stream);
  } else {
    throw std::logic_error("this epilogue is not compiled for the planned kernel");
  }
}

/// The members with byte segments, and those that test their survivors.
inline bool takes_rare_member(const SieveLaunch& sieve) {
  return sieve.tests_survivors || sieve.grid.kernel == Kernel::kMod6Bytes;
}
void launch_rare_member(const SieveLaunch& sieve, Count epilogue, StreamHandle stream);
void launch_rare_member(const SieveLaunch& sieve, Store epilogue, StreamHandle stream);

}  // namespace warpsieve::gpu
