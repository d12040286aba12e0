// The easy leaves and P2 with weights. A block holds the primes of one interval in shared memory,
// and looks up all its leaves.
#include "formulas/gourdon/kernels/class_lanes.cuh"
#include "formulas/gourdon/kernels/runs.cuh"
#include "kernels/block/block.cuh"

namespace warpsieve::gpu {
namespace {

using namespace gourdon;

constexpr u32 kBlockThreads = 256;

// A slot looks up a run this short by itself.
constexpr u32 kShortWeightedRun = 24;

__device__ constexpr ByteSums kByteSums = make_byte_sums();

// The whole block turns the moments of each row into those before it. It ends with a barrier.
template <class Sums>
__device__ void sum_rows(Sums* before, u32 rows) {
  __shared__ std::array<Sums, kBlockThreads / kWarpSize> warp_totals;
  const u32 share = divide_up(rows, blockDim.x) | 1;  // so that no two lanes read the same bank
  const u32 begin = min(threadIdx.x * share, rows);
  const u32 end = min(begin + share, rows);
  Sums own{};
  for (u32 row = begin; row < end; ++row) own += before[row];
  Sums sum = strided_inclusive_sum(own, 1);
  if (lane_index() == kWarpSize - 1) warp_totals[warp_index()] = sum;
  __syncthreads();
  for (u32 warp = 0; warp < warp_index(); ++warp) sum += warp_totals[warp];
  if (threadIdx.x == blockDim.x - 1) before[rows] = sum;
  sum -= own;
  for (u32 row = begin; row < end; ++row) sum += std::exchange(before[row], sum);
  __syncthreads();
}

template <class W>
class PrimeBlock {
  static constexpr u32 kTableBytes = W::kHasClasses ? 0 : sizeof(ByteSums);

 public:
  static Grid grid(const Weighted& weighted, u32 tasks, const DeviceLimits& limits) {
    return {tasks, std::min(limits.threads_per_block, kBlockThreads),
            kTableBytes + (weighted.shape.rows + 1) * kPrimeRowBytes<W>};
  }

  __device__ PrimeBlock(const Weighted& weighted, const PrimeBits& primes, u64 low, u64 high)
      : lanes(weighted.tables.classes),
        bits{weighted.tables,
             weighted.shape.plane_rows,
             nullptr,
             reinterpret_cast<Moments<W>*>(shared_memory<u8>() + kTableBytes),
             {shared_memory<u32>()}},
        origin(bits.origin_for(low)) {
    block_copy(shared_memory<u32>(), kByteSums.data(), kTableBytes / sizeof(u32));
    const u32 rows = weighted.shape.rows;
    bits.words = reinterpret_cast<u32*>(bits.before + rows + 1);
    const u32* const source =
        reinterpret_cast<const u32*>(primes.words + (low - primes.origin()) / kWordWidth);
    const u32 size = static_cast<u32>(high - low) / (kWordWidth / 2);
    for (u32 word = threadIdx.x; word < 2 * (rows + 1); word += blockDim.x)
      bits.words[word] = !W::kHasPlanes && word < size ? source[word] : 0;
    __syncthreads();
    if constexpr (W::kHasPlanes) {
      for (u32 word = threadIdx.x; word < size; word += blockDim.x) {
        const u32 first = static_cast<u32>(low - origin) / 2 + word * (2 * kByteWidth);
        for (u32 left = source[word]; left != 0; left &= left - 1) {
          const Spot spot = bits.spot_of(first + offset_of_bit(lowest_bit(left)) / 2);
          if (spot.own_class != kNoClass) atomicOr(bits.words + spot.bit / 32, 1U << spot.bit % 32);
        }
      }
      __syncthreads();
    }
    for (u32 row = threadIdx.x; row < rows; row += blockDim.x)
      bits.before[row] = bits.moments_of_row(row);
    __syncthreads();
    sum_rows(bits.before, rows);
  }

  /// Of the tasks that share an interval, only one `counts` its primes.
  __device__ void finish(const Records& records, bool counts) const {
    ClassRecord<W>* const record = class_records<W>(records, blockIdx.x + 1);
    for (u32 c = threadIdx.x; c < bits.classes() && counts; c += blockDim.x)
      record[c].count = sum_of_powers<W>(origin, bits.total(c / 2), c % 2);
    if (__any_sync(kAllLanes, has_leaves) == 0) return;
    lanes.sum([&](u32 /*c*/, u32 i) { return shares[i].weight; },
              [&](u32 c, const typename W::Part& all) { add_with_carries(record[c].weight, all); });
    lanes.add_leaves(records, [&](u32 /*c*/, u32 i) { return shares[i].sum; });
  }

  /// Adds every `stride`-th leaf of a run from the `first`. They are at most kMostLeavesAtOnce.
  template <u32 kAtOnce, class Divider>
  __device__ void add(u32 prime, const EasyRun& run, u32 first, u32 stride, const Divider& divider,
                      const u32* primes) {
    has_leaves = true;
    if (!lanes.has_slot()) return;
    LaneLeaves<W> leaves(bits.tables.classes, lanes, prime);
#pragma unroll 1
    for (u32 turn = 0; turn < 2; ++turn) {
      leaves.double_up();
      add_run<kAtOnce>(
          leaves, (turn == 0 ? run.doubled : run.begin) + first, turn == 0 ? run.end : run.doubled,
          stride, divider, [&](u64 at) { return std::pair(primes[at], Once()); },
          [&](u32 j, u32 plane) { return bits.through(j, plane); });
    }
    leaves.flush(origin, shares);
  }

  ClassLanes<W> lanes;
  WeightedBits<W, TableSummer> bits;
  u64 origin;
  typename ClassLanes<W>::template Own<ClassShare<W>> shares{};
  bool has_leaves = false;
};

// All slots share the run that lane `owner` has found.
template <class W>
__device__ void add_long_run(PrimeBlock<W>& block, const EasyTables& tables, const EasyRun& own,
                             u32 own_prime, u64 own_n, u32 owner) {
  const u64 least = from_lane(own.least, owner);
  const u32 begin = from_lane(own.begin, owner);
  const u32 doubled = from_lane(own.doubled, owner);
  const u32 end = from_lane(own.end, owner);
  const u32 prime = from_lane(own_prime, owner);
  const u32 slots = block.lanes.slots();
  with_divider(least + kWidestInterval > tables.most_narrow_divisor, from_lane(own_n, owner),
               block.origin, least, [&](const auto& divider) {
#pragma unroll 1
                 for (u32 from = begin; from < end;) {
                   const u32 to = min(end, from + slots * kMostLeavesAtOnce);
                   block.template add<kLeavesInFlight<W>>(
                       prime, {least, from, min(max(doubled, from), to), to}, block.lanes.slot(),
                       slots, divider, tables.tile.runs.numbers);
                   from = to;
                 }
               });
}

template <class W>
[[maybe_unused]] constexpr u32 kResidentPrimeBlocks = W::kPower* W::kSides < 2 ? 3 : 2;

template <class W>
__global__ void __launch_bounds__(kBlockThreads, kResidentPrimeBlocks<W>)
    weighted_easy_leaves(const __grid_constant__ Weighted weighted,
                         const __grid_constant__ EasyTables tables, PrimeBits primes,
                         const EasyTask* tasks, Records records) {
  const EasyTask& task = tasks[blockIdx.x];
  PrimeBlock<W> block(weighted, primes, task.interval.low, task.interval.high);
  const ClassLanes<W>& lanes = block.lanes;

  // Neighbouring primes have runs of similar length, so they go to different warps.
  const u32 stride = task.slices * warps_in_block();
  const u32 end = tables.tile.primes.rank(task.prime_last);
  for (u32 first =
           tables.tile.primes.rank(task.prime_after) + task.slice * warps_in_block() + warp_index();
       first < end; first += lanes.slots() * stride) {
    EasyRun run{};
    EasyPrime prime{};
    if (const u32 index = first + lanes.slot() * stride; lanes.has_slot() && index < end) {
      prime = tables.easy_primes[index];
      if (!W::kHasPlanes || weighted.tables.classes.has_class(prime.value))
        run = easy_run(prime, task.interval, tables.tile.runs, tables.most_narrow_divisor);
    }
    const bool is_long = run.end - run.begin > kShortWeightedRun;
    if (!is_long && run.begin < run.end) {
      block.template add<1>(prime.value, run, 0, 1,
                            LeafDivider<true>(prime.n, block.origin, run.least),
                            tables.tile.runs.numbers);
    }
    for (u32 owners = __ballot_sync(kAllLanes, is_long && lanes.place() == 0); owners != 0;
         owners &= owners - 1)
      add_long_run(block, tables, run, prime.value, prime.n, lowest_bit(owners));
  }
  block.finish(records, task.slice == task.slices - 1);
}

template <class W>
__global__ void __launch_bounds__(kBlockThreads)
    weighted_p2(const __grid_constant__ Weighted weighted, u128 x, PrimeBits places,
                PrimeBits divisors, Records records) {
  __shared__ std::array<u64, 2> bounds;
  const u64 low = places.origin() + u64{blockIdx.x} * weighted.shape.width;
  const u64 high = min(low + weighted.shape.width, places.range.stop + 1);
  if (threadIdx.x < 2)
    bounds[threadIdx.x] =
        static_cast<u64>(Interval::product_at(x, 1 + (threadIdx.x == 0 ? high : low)));
  PrimeBlock<W> block(weighted, places, low, high);
  const ClassLanes<W>& lanes = block.lanes;
  lanes.for_each_class([&](u32 c, u32 i) {
    if (i % W::kSides != 0) return;
    for_each_divisor(divisors, bounds[0], bounds[1], warp_index() * lanes.slots() + lanes.slot(),
                     warps_in_block() * lanes.slots(), [&](u64 p) {
                       const u32 j = odd_index_of_quotient(static_cast<u64>(x), block.origin, p);
                       add_p2_prime(block.bits, block.origin, j, p, c, &block.shares[i]);
                       block.has_leaves = true;
                     });
  });
  block.finish(records, true);
}

}  // namespace

void sum_easy_leaves(const Weighted& weighted, const EasyTables& tables, const PrimeBits& bits,
                     const EasyTask* tasks, const Records& records, const DeviceLimits& limits,
                     StreamHandle stream) {
  with_weighting(weighted.weight, [&]<class W>() {
    launch(weighted_easy_leaves<W>, PrimeBlock<W>::grid(weighted, records.tasks, limits), stream,
           weighted, tables, bits, tasks, records);
  });
}

void sum_p2_counts(const Weighted& weighted, u128 x, const PrimeBits& places,
                   const PrimeBits& divisors, const Records& records, const DeviceLimits& limits,
                   StreamHandle stream) {
  with_weighting(weighted.weight, [&]<class W>() {
    launch(weighted_p2<W>, PrimeBlock<W>::grid(weighted, records.tasks, limits), stream, weighted,
           x, places, divisors, records);
  });
}

}  // namespace warpsieve::gpu
