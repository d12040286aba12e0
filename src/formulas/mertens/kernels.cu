#include "formulas/mertens/kernels.hpp"

#include "formulas/mertens/add_terms.cuh"
#include "kernels/block/block.cuh"
#include "kernels/runtime/launch.cuh"
#include "sieve/functions/device_sieve.cuh"

namespace warpsieve::mertens {
namespace {

using namespace gpu;

constexpr u32 kItemThreads = 256;

__global__ void make_quotients(Dividend dividend, const Multiplier* multipliers, u64 size,
                               Quotient* ys) {
  for (u64 i = thread_index_in_grid(); i < size; i += threads_in_grid())
    ys[i] = dividend.over(multipliers[i]);
}

__global__ void __launch_bounds__(kMaxThreadsPerBlock, 1)
    sieve_words(const __grid_constant__ functions::SieveLaunch launch, Word* words) {
  const functions::Segment segment =
      functions::sieve_segment<functions::Mu>(launch, shared_memory<u8>());
  words += (segment.first_row - launch.grid.first_row) / 32;
  const auto pair = [](u32 low, u32 high) { return u64{high} << 32 | low; };
  for (u32 word = threadIdx.x; word < segment.size / 32; word += blockDim.x) {
    const u8 least = functions::least_whole_sum((segment.first_row + u64{32} * word) * 30);
    u64 bits = 0;
#pragma unroll
    for (u32 half = 0; half < 2; ++half) {
      const uint4 cells = shared_memory<uint4>()[2 * word + half];
      bits |= (bits_of_cells(pair(cells.x, cells.y), least) |
               bits_of_cells(pair(cells.z, cells.w), least) << 8)
              << 16 * half;
    }
    words[word].classes[blockIdx.x % 8] = bits;
  }
}

// The sums wrap as unsigned words. A group's is below 2^19 in size.
__global__ void sum_groups(Chunk chunk) {
  u32* const sums = shared_memory<u32>();
  const u64 first = u64{blockIdx.x} * kGroupWords;
  const auto size = static_cast<u32>(std::min<u64>(u64{kGroupWords}, chunk.size() - first));
  for (u32 i = threadIdx.x; i < size; i += blockDim.x) {
    const Word word = chunk.words[first + i];
    sums[i] = word.sum_up_to(kWordPlaces - 1);
  }
  __syncthreads();
  const u32 total = block_exclusive_scan(sums, size);
  for (u32 i = threadIdx.x; i < size; i += blockDim.x)
    chunk.within_group[first + i] = static_cast<i32>(sums[i]);
  if (threadIdx.x == 0) chunk.before_group[blockIdx.x] = static_cast<i32>(total);
}

template <class Own>
__global__ void __launch_bounds__(kItemThreads)
    add_all_items(const __grid_constant__ Own items, u64 first, u64 end, DeviceTerms* total) {
  Terms terms;
  for (u64 item = first + thread_index_in_grid(); item < end; item += threads_in_grid())
    items.add(item, terms);
  add_terms(total, terms);
}

}  // namespace

void launch_quotients(const Dividend& dividend, DeviceSpan<const Multiplier> multipliers,
                      Quotient* ys, const DeviceLimits& limits, StreamHandle stream) {
  launch(make_quotients, grid_for_items(multipliers.size, limits), stream, dividend,
         multipliers.data, multipliers.size, ys);
}

void launch_sieve(const functions::SieveLaunch& sieve, Word* words, StreamHandle stream) {
  launch(sieve_words, {sieve.grid.segments(), sieve.threads, sieve.grid.length}, stream, sieve,
         words);
}

void launch_group_sums(const Chunk& chunk, const DeviceLimits& limits, StreamHandle stream) {
  launch(sum_groups,
         {divide_up(chunk.size(), kGroupWords), std::min(kItemThreads, limits.threads_per_block),
          kGroupWords * sizeof(u32)},
         stream, chunk);
}

void launch_items(const Items& items, u64 count, Share share, DeviceTerms* total,
                  const DeviceLimits& limits, StreamHandle stream) {
  const auto launch_own = [&]<class Own>(const Own& own) {
    if constexpr (std::is_same_v<Own, CoprimeTerms>) {
      launch_coprime_terms(own, share, total, limits, stream);
    } else {
      const u64 first = share.first_of(count);
      const u64 end = share.end_of(count);
      launch(add_all_items<Own>, grid_for_items(end - first, limits), stream, own, first, end,
             total);
    }
  };
  std::visit(launch_own, items);
}

}  // namespace warpsieve::mertens
