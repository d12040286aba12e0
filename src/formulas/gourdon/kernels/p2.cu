#include "formulas/gourdon/kernels/kernels.hpp"
#include "formulas/gourdon/kernels/records.cuh"
#include "formulas/gourdon/kernels/runs.cuh"
#include "formulas/gourdon/math/division.hpp"
#include "formulas/gourdon/math/formula.hpp"
#include "kernels/block/block.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::gpu {
namespace {

using namespace gourdon;

constexpr u32 kP2Threads = 128;

__global__ void __launch_bounds__(kP2Threads)
    sum_counts(u128 x, u64 most_narrow_divisor, PrimeBits places, PrimeBits divisors,
               Records records) {
  __shared__ std::array<u64, 2> bounds;
  const u32 first_word = blockIdx.x * kP2TaskWords;
  const u32 size = min(places.size() - first_word, u32{kP2TaskWords});
  const u64* const words = places.words + first_word;
  const u64 low = places.origin() + u64{first_word} * kWordWidth;
  if (threadIdx.x < 2) {
    const u32 offset = threadIdx.x * size * kWordWidth;
    bounds[threadIdx.x] = static_cast<u64>(Interval::product_at(x, low + 1 + offset));
  }

  u32* const before = shared_memory<u32>();
  for (u32 word = threadIdx.x; word < size; word += blockDim.x)
    before[word] = count_ones(words[word]);
  __syncthreads();
  const u32 count = block_exclusive_scan(before, size);
  StageRecord& record = *task_records(records, blockIdx.x);
  if (threadIdx.x == 0) record.count = count;

  u64 sum = 0;
  u32 weight = 0;
  for_each_divisor(divisors, bounds[1], bounds[0], threadIdx.x, blockDim.x, [&](u64 p) {
    // From 2^44 on, a prime times the interval's width could pass 2^64.
    const u32 bit = wheel_bit_up_to(p >> 14 < most_narrow_divisor
                                        ? odd_index_of_quotient(static_cast<u64>(x), low, p)
                                        : static_cast<u32>(divide(x, p) - low - 1) / 2);
    sum += before[bit / 64] + count_ones(words[bit / 64] << (63 - bit % 64));
    ++weight;
  });
  warp_add_leaves(records, sum);
  warp_add_weight(record, weight);
}

}  // namespace

void sum_p2_counts(u128 x, u64 most_narrow_divisor, const PrimeBits& places,
                   const PrimeBits& divisors, const Records& records, const DeviceLimits& limits,
                   StreamHandle stream) {
  launch(
      sum_counts,
      {records.tasks, std::min(limits.threads_per_block, kP2Threads), kP2TaskWords * sizeof(u32)},
      stream, x, most_narrow_divisor, places, divisors, records);
}

}  // namespace warpsieve::gpu
