#include "formulas/gourdon/kernels/kernels.hpp"
#include "formulas/gourdon/math/division.hpp"
#include "kernels/block/block.cuh"
#include "kernels/runtime/launch.cuh"
#include "kernels/scan/scan.hpp"

namespace warpsieve::gpu {
namespace {

using namespace gourdon;

constexpr u32 kBlockWords = ListSieve::kBlockWords;
constexpr u32 kCells = 32 * kBlockWords;  // a cell for each odd number
constexpr u32 kListThreads = 256;
constexpr u32 kPrimesForWholeWarps = 32;
constexpr u32 kBlocksPerMultiprocessor = 2000;  // in one launch, if the primes are few

// A cell's least factor is that prime's index, or one of these.
constexpr u32 kNoMember = 0;
constexpr u32 kNoFactor = kMaxU32;

// The odd numbers of one block, sieved in shared memory.
class Cells {
 public:
  static constexpr u32 kBytes = 2 * sizeof(u32) * kCells;

  __device__ Cells(const ListSieve& sieve, u32 block)
      : low_(sieve.slab.after + u64{block} * 2 * kCells) {}

  __device__ u64 number(u32 cell) const {
    const u32 offset = 2 * cell;
    return low_ + offset + 1;
  }
  __device__ u32 least(u32 cell) const { return shared_memory<u32>()[cell]; }
  __device__ u32 weights(u32 cell) const { return shared_memory<u32>()[kCells + cell]; }

  __device__ void sieve(const ListSieve& sieve) const {
    constexpr u32 kTinyProduct = 3 * 5 * 7 * 11 * 13 * 17 * 19;
    const auto first = static_cast<u32>(number(0) % kTinyProduct);
    for (u32 cell = threadIdx.x; cell < kCells; cell += blockDim.x) {
      const u32 n = first + 2 * cell;
      const bool is_rough = n % 3 != 0 && n % 5 != 0 && n % 7 != 0 && n % 11 != 0 && n % 13 != 0 &&
                            n % 17 != 0 && n % 19 != 0;
      shared_memory<u32>()[cell] = is_rough ? kNoFactor : kNoMember;
      shared_memory<u32>()[kCells + cell] = 0;
    }
    __syncthreads();
    const u32 small = min(sieve.prime_count, u32{kPrimesForWholeWarps});
    for (u32 i = warp_index(); i < small; i += warps_in_block())
      mark(sieve, i, lane_index(), kWarpSize);
    for (u32 i = small + threadIdx.x; i < sieve.prime_count; i += blockDim.x) mark(sieve, i, 0, 1);
    __syncthreads();
  }

  /// The primes below 23 have been crossed off with their multiples, and 1 stands for 2.
  __device__ bool is_prime(u32 cell) const {
    constexpr u32 kTinyPrimeCells = 0b11'0110'1110;
    return least(cell) == kNoFactor ||
           (low_ == 0 && cell < 10 && (kTinyPrimeCells >> cell & 1) != 0);
  }

 private:
  // Marks every `step`-th odd multiple, from the `first`. The prime itself is left alone.
  __device__ void mark(const ListSieve& sieve, u32 index, u32 first, u32 step) const {
    const TablePrime prime = sieve.primes[index];
    const u32 p = prime.value;
    const u64 cofactor = divide_by(low_, p, prime.reciprocal).quotient;
    const auto start = static_cast<u32>(max((cofactor + 1) | 1, u64{3}) * p - low_) / 2;
    for (u32 cell = start + first * p; cell < kCells; cell += step * p) {
      atomicMin(shared_memory<u32>() + cell, kTinyPrimes + index);
      if (sieve.floors.size != 0)
        atomicAdd(shared_memory<u32>() + kCells + cell, prime.factor_weight);
    }
    if (sieve.floors.size == 0) return;
    const u64 square = u64{p} * p;
    const u64 squares = (divide_by(cofactor, p, prime.reciprocal).quotient + 1) | 1;
    for (u64 cell = (squares * square - low_) / 2 + first * square; cell < kCells;
         cell += step * square)
      atomicMin(shared_memory<u32>() + cell, kNoMember);
  }

  u64 low_;
};

__global__ void __launch_bounds__(kListThreads)
    find(const __grid_constant__ ListSieve sieve, u32 first_block) {
  const u32 block = first_block + blockIdx.x;
  const Cells cells(sieve, block);
  cells.sieve(sieve);

  // Lane t writes table t.
  u32 members = 0;
  for (u32 word = warp_index(); word < kBlockWords; word += warps_in_block()) {
    const u32 cell = 32 * word + lane_index();
    const bool is_wanted = cells.number(cell) <= sieve.slab.last;
    u32 bits = __ballot_sync(kAllLanes, is_wanted && cells.is_prime(cell));
    const u32 least = is_wanted && cells.least(cell) != kNoFactor ? cells.least(cell) : kNoMember;
    for (u32 list = 0; list < sieve.floors.size; ++list) {
      const u32 composites = __ballot_sync(kAllLanes, least >= sieve.floors.indices[list]);
      if (lane_index() == list + 1) bits = composites;
    }
    members += __popc(bits);
    if (lane_index() < sieve.tables())
      sieve.ranks[lane_index() * sieve.table_words() + u64{block} * kBlockWords + word].bits = bits;
  }
  if (lane_index() < sieve.tables()) {
    const u32 first_start = lane_index() * sieve.blocks();
    atomicAdd(sieve.starts + first_start + block, members);
  }
}

// A warp takes 32 words of one table, and a lane writes the members of one word.
__device__ void write_words(const ListSieve& sieve, const Cells& cells, const CompositeList& list,
                            u32 table, u32 block, u32 first_word) {
  RankWord* const words = sieve.ranks + table * sieve.table_words() + u64{block} * kBlockWords;
  const u32 first_start = table * sieve.blocks();
  const u32* const starts = sieve.starts + first_start;
  u32 earlier = 0;
  for (u32 word = lane_index(); word < first_word; word += kWarpSize)
    earlier += __popc(words[word].bits);

  const u32 word = first_word + lane_index();
  u32 bits = words[word].bits;
  u32 index = starts[block] - starts[0] + warp_sum(earlier) + warp_inclusive_sum(__popc(bits)) -
              __popc(bits);
  words[word].before = index;
  for (; bits != 0; bits &= bits - 1, ++index) {
    const u32 cell = 32 * word + lowest_bit(bits);
    const u64 number = cells.number(cell);
    const_cast<u32*>(list.numbers)[index] = number == 1 ? 2 : static_cast<u32>(number);
    if (table != 0) {
      const_cast<Tag*>(list.tags)[index] =
          make_tag(cells.least(cell) - list.floor, is_mu_negative(number, cells.weights(cell)));
    }
  }
}

__global__ void __launch_bounds__(kListThreads)
    write(ListSieve sieve, const CompositeList* lists, u32 first_block) {
  constexpr u32 kPieces = kBlockWords / kWarpSize;
  const u32 block = first_block + blockIdx.x;
  const Cells cells(sieve, block);
  if (sieve.floors.size != 0) cells.sieve(sieve);
  for (u32 piece = warp_index(); piece < kPieces * sieve.tables(); piece += warps_in_block()) {
    const u32 table = piece / kPieces;
    write_words(sieve, cells, lists[table], table, block, piece % kPieces * kWarpSize);
  }
}

template <class Launch>
void for_each_launch(const ListSieve& sieve, const DeviceLimits& limits, Launch launch_blocks) {
  const u32 most = (kBlocksPerMultiprocessor / (1 + sieve.prime_count / (2 * kCells)) + 1) *
                   limits.multiprocessors;
  for (u32 first = 0; first < sieve.blocks(); first += most) {
    launch_blocks(Grid{std::min(most, sieve.blocks() - first),
                       std::min(limits.threads_per_block, kListThreads), Cells::kBytes},
                  first);
  }
}

}  // namespace

void find_members(const ListSieve& sieve, const DeviceLimits& limits, StreamHandle stream) {
  for_each_launch(sieve, limits,
                  [&](Grid grid, u32 first) { launch(find, grid, stream, sieve, first); });
  scan_counts(sieve.starts, sieve.tables() * sieve.blocks(), limits, stream);
}

void write_members(const ListSieve& sieve, const CompositeList* lists, const DeviceLimits& limits,
                   StreamHandle stream) {
  for_each_launch(sieve, limits,
                  [&](Grid grid, u32 first) { launch(write, grid, stream, sieve, lists, first); });
}

}  // namespace warpsieve::gpu
