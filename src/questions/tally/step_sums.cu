// Sums over the bits of all primes.
#include "kernels/block/block.cuh"
#include "kernels/runtime/launch.cuh"
#include "questions/tally/cells.hpp"
#include "questions/tally/limbs.cuh"
#include "questions/tally/sum_kernels.hpp"

namespace warpsieve::gpu {
namespace {

using namespace sums;

constexpr u32 kThreads = 256;
static_assert(kTileWords == kMostRunWords * kWarpSize);

__device__ constexpr LogarithmTable kLogarithms;
__device__ constexpr ByteMoments kByteMoments;

// A warp takes a tile at a time, and keeps its sum until the step changes.
template <Summand Of>
__global__ void __launch_bounds__(kThreads) sum_tiles(PrimeBits bits, u64 step, LimbSums* steps) {
  ByteMoments& byte_moments = *shared_memory<ByteMoments>();
  block_copy(byte_moments.entries.data(), kByteMoments.entries.data(), kByteMoments.entries.size());
  __syncthreads();

  constexpr u64 kTileWidth = u64{kTileWords} * kWordWidth;
  WideSum sum;
  u64 held_step = 0;
  for (u64 tile = bits.range.start / kTileWidth + warp_index_in_grid();
       tile <= bits.range.stop / kTileWidth; tile += warps_in_grid()) {
    const Range from_tile{std::max(tile * kTileWidth, bits.range.start), bits.range.stop};
    const u64 last =
        first_words(from_tile, kTileWords - from_tile.start / kWordWidth % kTileWords).stop;
    for (u64 start = from_tile.start;;) {
      const Range part = first_part({start, last}, step);
      if (const u64 own_step = step_of(start, bits.range, step); own_step != held_step) {
        warp_add_limbs(steps + held_step, sum);
        held_step = own_step;
        sum = {};
      }
      const TilePart words(bits, part);
      words.add_run<Of>(words.begin + lane_index(), words.end, kWarpSize, byte_moments, kLogarithms,
                        sum);
      if (part.stop == last) break;
      start = part.stop + 1;
    }
  }
  warp_add_limbs(steps + held_step, sum);
}

}  // namespace

void sum_steps(const PrimeBits& bits, Summand summand, u64 step, LimbSums* steps,
               const DeviceLimits& limits, StreamHandle stream) {
  const Grid grid{std::min(8 * limits.multiprocessors, bits.size() / kTileWords + 1),
                  std::min(limits.threads_per_block, kThreads), sizeof(ByteMoments)};
  with_summand(summand,
               [&]<Summand Of>() { launch(sum_tiles<Of>, grid, stream, bits, step, steps); });
}

}  // namespace warpsieve::gpu
