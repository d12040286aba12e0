#include "kernels/runtime/launch.cuh"
#include "kernels/sieve/unpack_primes.cuh"
#include "sieve/functions/device_sieve.hpp"

namespace warpsieve::functions {
namespace {

// The primes that the packed list leaves out, as the bits of a word.
constexpr u32 kUnlistedPrimes = 0xa08a28ac;
static_assert(gpu::kLargestPatternPrime == 31);

constexpr double kBatchesPerLaunch = 12'000;  // for each multiprocessor

// A block takes a batch of the list. The first warp of the block after them takes the unlisted
// primes.
__global__ void list_hits_by_prime(Grid grid, Reach reach, u32 root, gpu::PackedPrimes primes,
                                   u32 first_batch, u32 batches, HitLists lists) {
  using namespace gpu;
  u32 prime =
      threadIdx.x < kWarpSize && (kUnlistedPrimes >> lane_index() & 1) != 0 ? threadIdx.x : 0;
  if (first_batch + blockIdx.x != batches) {
    const PackedGroup group(primes, first_batch * warps_in_block() + warp_index_in_grid());
    prime = group.unpack();
    if (group.is_repeat()) return;
  }
  if (prime == 0 || prime > root) return;
  reach.for_each_hit(grid, prime, [&](u32 segment, Hit hit) {
    const u32 index = atomicAdd(lists.counts + segment, 1);
    if (index < lists.room) {
      lists.hits[u64{segment} * lists.room + index] = hit;
    } else {
      atomicMax(lists.counts + grid.segments(), index + 1);
    }
  });
}

}  // namespace

void list_hits(const Grid& grid, const Reach& reach, gpu::PackedPrimes primes, u32 count,
               const HitLists& lists, const gpu::DeviceLimits& limits, gpu::StreamHandle stream) {
  const u32 batches = count / gpu::kPrimeBatch;
  const auto most = static_cast<u32>(kBatchesPerLaunch * limits.strength());
  for (u32 first = 0; first <= batches; first += most) {
    gpu::launch(list_hits_by_prime, {std::min(most, batches + 1 - first), gpu::kPrimeBatch}, stream,
                grid, reach, grid.root(), primes, first, batches, lists);
  }
}

}  // namespace warpsieve::functions
