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

// Each warp takes a stretch of rows, so that its patterns only ever step by one row.
template <class Wheel, class Segment, class Epilogue>
__device__ void finish_segment(const Target<Segment>& target, Epilogue& epilogue) {
  const u32 rows = target.length / kRowLength;
  const u32 share = divide_up(rows, warps_in_block());
  const u32 begin = warp_index() * share * kWarpSize + lane_index();
  const u32 end = min(begin + share * kWarpSize, rows * kWarpSize);
  const u64 first = target.progression.first;

  SmallPrimePatterns<Wheel, Segment> patterns(first, Segment::word_start(begin));
  for (u32 word = begin; word < end; word += kWarpSize) {
    epilogue.add({.bits = ~(target.segment.take_marks(word) | patterns.next()),
                  .segment = target.progression.index,
                  .word = word,
                  .first_number = first + u64{Segment::word_start(word)} * Wheel::kModulus,
                  .stride = Segment::kBitStride * Wheel::kModulus});
  }
}

// Finishing a segment clears it for the next, which is never longer.
template <class Wheel, class Segment, class Epilogue>
__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    sieve_progressions(SieveLaunch sieve, Epilogue epilogue) {
  const Segment segment(shared_memory<u8>());
  block_clear(shared_memory<u8>(), sieve.grid.length / Segment::kPositionsPerByte);

  for (u32 index = blockIdx.x; index < sieve.grid.layers * Wheel::kClasses; index += gridDim.x) {
    const Progression progression = progression_at<Wheel>(sieve.grid, index);
    if (progression.end == 0) break;
    const Target<Segment> target{progression, segment, round_up(progression.end, kRowLength)};
    mark_composites(target, sieve.tiers, sieve.dense_warps,
                    [&] { mark_listed_hits(target, sieve.hits); });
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
