#include "questions/factors/factor.hpp"

#include "kernels/runtime/launch.cuh"
#include "kernels/scan/scan.hpp"
#include "kernels/sieve/unpack_primes.cuh"
#include "kernels/sort/sort.hpp"

namespace warpsieve::gpu {
namespace {

static_assert(factors::kLeastSievedPrime == 37 && kLargestPatternPrime == 31,
              "the same primes are listed");

constexpr u32 kThreads = kPrimeBatch;

// The first primes hit a segment so often that each gets a block.
constexpr u32 kPrimesWithBlocks = 16 * kPrimeBatch;

// The list's last prime is repeated to fill its batch. Repeats come out as 0.
__device__ u32 distinct_prime(const PackedPrimes& primes, u32 group) {
  const u32 prime = PackedGroup(primes, group).unpack();
  return primes.half_gaps[group * kWarpSize + lane_index()] != 0 ? prime : 0;
}

// Drops the prime into its multiples number `skipped`, `skipped + stride`, ...
__device__ void drop(const FactorTable& table, u32 prime, u32 skipped, u32 stride) {
  if (prime == 0) return;
  const u64 first = factors::distance_to_multiple(table.start, prime);
  for (u64 column = first + u64{skipped} * prime; column < table.size;
       column += u64{stride} * prime) {
    table.factors[u64{atomicAdd(table.counts + column, 1)} * table.size + column] = prime;
  }
}

__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    drop_with_blocks(FactorTable table, PackedPrimes primes) {
  const u32 prime =
      from_lane(distinct_prime(primes, blockIdx.x / kWarpSize), blockIdx.x % kWarpSize);
  drop(table, prime, threadIdx.x, blockDim.x);
}

__global__ void drop_with_threads(FactorTable table, PackedPrimes primes) {
  drop(table, distinct_prime(primes, kPrimesWithBlocks / kWarpSize + warp_index_in_grid()), 0, 1);
}

// The sort leaves a column's zeros on top.
template <class Format, class Items>
__device__ void put_factors(const FactorTable& table, u32 column, Items& items) {
  if (column >= table.size) return;
  factors::Factorization<Format, Items> number(table.start + column, items);
  for (u32 row = factors::kMostSievedFactors - table.counts[column];
       row < factors::kMostSievedFactors; ++row) {
    number.divide_out(table.factors[u64{row} * table.size + column]);
  }
  number.finish();
}

template <class Format>
__device__ u32 item_count(const FactorTable& table, u32 column) {
  factors::ItemCounter counter;
  put_factors<Format>(table, column, counter);
  return counter.length;
}

template <class Format>
__global__ void measure_slices(FactorTable table, u32* lengths) {
  const u32 slice = warp_index_in_grid();
  const u32 length = warp_sum(item_count<Format>(table, slice * kWarpSize + lane_index()));
  if (lane_index() == 0 && slice < table.slices()) lengths[slice] = length;
}

// A slice's items are made in shared memory, and copied out together.
template <class Format, class Item = typename Format::Item>
__global__ void write_slices(FactorTable table, const u32* starts, u32 begin, u32 end, Item* out) {
  const u32 slice = begin + warp_index_in_grid();
  if (slice >= end) return;
  const u32 column = slice * kWarpSize + lane_index();
  Item* items = shared_memory<Item>() + u64{warp_index()} * kWarpSize * Format::kLongest;

  const u32 length = item_count<Format>(table, column);
  factors::ItemWriter<Item> writer{items + (warp_inclusive_sum(length) - length)};
  put_factors<Format>(table, column, writer);
  __syncwarp();

  out += starts[slice] - starts[begin];
  for (u32 i = lane_index(); i < starts[slice + 1] - starts[slice]; i += kWarpSize)
    out[i] = items[i];
}

}  // namespace

void fill_factor_table(const FactorTable& table, PackedPrimes primes, u32 count,
                       const DeviceLimits& limits, StreamHandle stream) {
  const u32 with_blocks = std::min(count, kPrimesWithBlocks);
  launch(drop_with_blocks, {with_blocks, limits.threads_per_block}, stream, table, primes);
  launch(drop_with_threads, {(count - with_blocks) / kThreads, kThreads}, stream, table, primes);
  sort_columns(Matrix<u32>{table.factors, factors::kMostSievedFactors, table.size}, limits, stream);
}

template <class Format>
void measure_factors(const FactorTable& table, u32* starts, const DeviceLimits& limits,
                     StreamHandle stream) {
  launch(measure_slices<Format>, {divide_up(table.size, kThreads), kThreads}, stream, table,
         starts);
  scan_counts(starts, table.slices(), limits, stream);
}

template <class Format>
void write_factors(const FactorTable& table, const u32* starts, u32 begin, u32 end,
                   typename Format::Item* items, StreamHandle stream) {
  constexpr u32 kBytesPerThread = Format::kLongest * sizeof(*items);
  constexpr u32 kFitting = round_down(kUnaskedSharedBytes / kBytesPerThread, kWarpSize);
  const u32 threads = std::min(kThreads, kFitting);
  launch(write_slices<Format>,
         {divide_up((end - begin) * kWarpSize, threads), threads, u64{threads} * kBytesPerThread},
         stream, table, starts, begin, end, items);
}

template void measure_factors<factors::NumberFormat>(const FactorTable&, u32*, const DeviceLimits&,
                                                     StreamHandle);
template void measure_factors<factors::TextFormat>(const FactorTable&, u32*, const DeviceLimits&,
                                                   StreamHandle);
template void write_factors<factors::NumberFormat>(const FactorTable&, const u32*, u32, u32, u64*,
                                                   StreamHandle);
template void write_factors<factors::TextFormat>(const FactorTable&, const u32*, u32, u32, char*,
                                                 StreamHandle);

}  // namespace warpsieve::gpu
