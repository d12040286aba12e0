#include <array>

#include "formulas/gourdon/kernels/kernels.hpp"
#include "formulas/gourdon/kernels/records.cuh"
#include "formulas/gourdon/kernels/runs.cuh"
#include "kernels/runtime/launch.cuh"

namespace warpsieve::gpu {
namespace {

using namespace gourdon;

// More would leave too few registers for eight leaves at a time.
constexpr u32 kEasyThreads = 512;

// A lane looks up a run this short by itself.
constexpr u32 kShortRun = 12;

// π within one interval, in shared memory.
class PiTable {
 public:
  /// Builds it from the interval's bytes of PrimeBits, and returns how many primes there are.
  __device__ static u32 build(const u8* bytes, const Interval& interval) {
    __shared__ std::array<u32, kWarpSize> warp_totals;
    const auto byte_count = static_cast<u32>(interval.high - interval.low) / kByteWidth;
    const u32 words = divide_up(byte_count * kByteWidth, kRankWordWidth);
    const u32 share = round_up(divide_up(words, warps_in_block()), kWarpSize);
    const u32 end = min(words, (warp_index() + 1) * share);

    u32 total = 0;
    for (u32 first = warp_index() * share; first < end; first += kWarpSize) {
      const u32 word = first + lane_index();
      u32 bits = odd_bits(bytes, byte_count, word);
      if (interval.low == 0 && word == 0) bits |= 0b111;  // 2, 3 and 5
      const u32 through = total + warp_inclusive_sum(__popc(bits));
      if (word < end) shared_memory<Word>()[word] = {bits >> 1, through};
      total = from_last_lane(through);
    }
    if (lane_index() == 0) warp_totals[warp_index()] = total;
    __syncthreads();

    const u32 other = lane_index() < warps_in_block() ? warp_totals[lane_index()] : 0;
    const u32 before = warp_sum(lane_index() < warp_index() ? other : 0);
    for (u32 word = warp_index() * share + lane_index(); word < end; word += kWarpSize)
      shared_memory<Word>()[word].through += before;
    __syncthreads();
    return warp_sum(other);
  }

  /// The primes up to an odd number, whose index is as LeafDivider::biased() gives it.
  __device__ u32 count(u32 biased) const {
    const u64 word = shared_load_pair(base_, biased / 32);
    return static_cast<u32>(word >> 32) -
           __popc(__funnelshift_r(static_cast<u32>(word), 0, biased));
  }

 private:
  struct alignas(8) Word {
    u32 later_bits;  // all but the first, so that one shift leaves those beyond any j
    u32 through;
  };

  // A bit for each of the 32 odd numbers of a word.
  __device__ static u32 odd_bits(const u8* bytes, u32 byte_count, u32 word) {
    const u32 first = 32 * word / 15;
    u64 bits = 0;
#pragma unroll
    for (u32 i = 0; i < 4; ++i) {
      const u32 byte = first + i < byte_count ? bytes[first + i] : 0;
      const u32 spread = (byte & 0x01) | (byte & 0x02) << 2 | (byte & 0x0c) << 3 |
                         (byte & 0x30) << 4 | (byte & 0x40) << 5 | (byte & 0x80) << 7;
      bits |= u64{spread} << 15 * i;
    }
    return static_cast<u32>(bits >> (32 * word - 15 * first));
  }

  u32 base_ = pinned_address(shared_memory<Word>()) - kRounderBits / 32 * u32{sizeof(Word)};
};

__device__ u32 sum_short_run(PiTable table, const EasyRun& run, u64 n, u64 low, const u32* primes) {
  const LeafDivider<true> divider(n, low, run.least);
  u32 sum = 0;
  for (u32 i = run.begin; i < run.end; ++i)
    sum += table.count(divider.biased(primes[i])) << (i >= run.doubled ? 1 : 0);
  return sum;
}

// The whole warp takes the run that lane `owner` has found.
__device__ u64 sum_long_run(PiTable table, const EasyRun& own, u64 own_n, u32 owner, bool is_wide,
                            u64 low, const u32* primes) {
  const u32 begin = from_lane(own.begin, owner);
  const u32 doubled = from_lane(own.doubled, owner);
  const u32 end = from_lane(own.end, owner);
  return with_divider(is_wide, from_lane(own_n, owner), low, from_lane(own.least, owner),
                      [&](const auto& divider) {
                        u64 sum = 0;
#pragma unroll 1
                        for (u32 from = begin; from < end;) {
                          const u32 to = from < doubled ? doubled : end;
                          sum += sum_run(
                                     from, to, [&](u64 i) { return primes[i]; },
                                     [&](u32 q) { return table.count(divider.biased(q)); })
                                 << (from < doubled ? 0 : 1);
                          from = to;
                        }
                        return sum;
                      });
}

__global__ void __launch_bounds__(kEasyThreads, 2)
    easy_leaves(EasyTables tables, PrimeBits bits, const EasyTask* tasks, Records records) {
  const EasyTask& task = tasks[blockIdx.x];
  const u64 low = task.interval.low;
  const u32 count = PiTable::build(
      reinterpret_cast<const u8*>(bits.words) + (low - bits.origin()) / kByteWidth, task.interval);
  const PiTable table;
  StageRecord& record = *task_records(records, blockIdx.x);
  if (threadIdx.x == 0 && task.slice == task.slices - 1) record.count = count;

  // Neighbouring primes have runs of similar length, so they go to different warps.
  const u32 stride = task.slices * warps_in_block();
  const u32 end = tables.tile.primes.rank(task.prime_last);
  u64 sum = 0;
  u64 weight = 0;
  for (u32 first =
           tables.tile.primes.rank(task.prime_after) + task.slice * warps_in_block() + warp_index();
       first < end; first += kWarpSize * stride) {
    EasyRun run{};
    u64 n = 0;
    if (const u32 index = first + lane_index() * stride; index < end) {
      const EasyPrime prime = tables.easy_primes[index];
      run = easy_run(prime, task.interval, tables.tile.runs, tables.most_narrow_divisor);
      n = prime.n;
    }
    weight += (run.end - run.begin) + (run.end - run.doubled);
    const bool is_long = run.end - run.begin > kShortRun;
    if (!is_long && run.begin < run.end)
      sum += sum_short_run(table, run, n, low, tables.tile.runs.numbers);

    // An easy leaf's q is at most its place, so a run spans less than its interval.
    const u32 wide =
        __ballot_sync(kAllLanes, run.least + kWidestInterval > tables.most_narrow_divisor);
    for (u32 owners = __ballot_sync(kAllLanes, is_long); owners != 0; owners &= owners - 1) {
      const u32 owner = lowest_bit(owners);
      sum += sum_long_run(table, run, n, owner, (wide >> owner & 1) != 0, low,
                          tables.tile.runs.numbers);
    }
  }
  warp_add_leaves(records, sum);
  warp_add_weight(record, weight);
}

__global__ void make_primes(EasyTables tables, u64 low, u64 high) {
  const PrimeList& primes = tables.tile.primes;
  const u32 end = primes.rank(high);
  for (u64 i = primes.first_above(low) + thread_index_in_grid(); i < end; i += threads_in_grid())
    tables.easy_primes[i] = easy_prime_of(i, tables.parameters, tables.tile);
}

__global__ void sum_prime_constants(EasyTables tables, u64 low, u64 high, Records records) {
  const PrimeList& primes = tables.tile.primes;
  const u32 cube_root_primes = primes.rank_of_any(tables.cube_root);
  const u32 end = primes.rank_of_any(high);
  i128 sum = 0;
  for (u64 i = primes.first_above(low) + thread_index_in_grid(); i < end; i += threads_in_grid())
    sum += constant_of(i, tables.parameters, tables.tile, cube_root_primes);
  warp_add_leaves(records, sum);
}

}  // namespace

void make_easy_primes(const EasyTables& tables, u64 low, u64 high, const DeviceLimits& limits,
                      StreamHandle stream) {
  launch(make_primes, grid_for_items(divide_up(high - low, 8U), limits), stream, tables, low, high);
}

void sum_constants(const EasyTables& tables, u64 low, u64 high, const Records& records,
                   const DeviceLimits& limits, StreamHandle stream) {
  Grid grid = grid_for_items(divide_up(high - low, 16U), limits);
  grid.blocks = std::min<u64>(grid.blocks, u64{4} * limits.multiprocessors);
  launch(sum_prime_constants, grid, stream, tables, low, high, records);
}

void sum_easy_leaves(u32 width, const EasyTables& tables, const PrimeBits& bits,
                     const EasyTask* tasks, const Records& records, const DeviceLimits& limits,
                     StreamHandle stream) {
  const Grid grid{records.tasks, std::min(limits.threads_per_block, kEasyThreads),
                  divide_up(width, kRankWordWidth) * sizeof(RankWord)};
  launch(easy_leaves, grid, stream, tables, bits, tasks, records);
}

}  // namespace warpsieve::gpu
