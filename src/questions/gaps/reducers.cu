#include "kernels/bits/gap_counts.hpp"

#include "kernels/bits/word_tally.cuh"
#include "kernels/block/counters.cuh"

namespace warpsieve::gpu {
namespace {

// Gaps are measured in bytes of counters, which saves a multiplication for each.
constexpr u32 kBytesPerNumber = sizeof(u32) / 2;

struct WordGaps {
  u32 first = 0;  // the places of the first and the last prime
  u32 last = 0;
  u32 largest = 0;
};

// Counts the gaps within a word. `places` has those of a word's bits, and `counters` is a
// shared_address().
__device__ WordGaps count_gaps_in(u64 primes, const u32* places, u32 counters) {
  const u32 first = primes != 0 ? places[lowest_one(primes)] : 0;
  WordGaps gaps{first, first};
#pragma unroll
  for (const u32 first_bit : {0, 32}) {
#pragma unroll 2
    for (auto half = static_cast<u32>((primes & (primes - 1)) >> first_bit); half != 0;
         half &= half - 1) {
      const u32 place = places[first_bit + __popc(~half & (half - 1))];
      const u32 gap = place - std::exchange(gaps.last, place);
      shared_add_one(counters + gap);
      gaps.largest = max(gaps.largest, gap);
    }
  }
  __syncwarp();
  return gaps;
}

// Counts the gaps that start in this lane's word, and returns the largest one's counter. The last
// lane only tells the one before it where its primes start.
__device__ u32 count_gaps_from(const PrimeBits& bits, u32 word, u64 primes, const u32* places,
                               u32 counters) {
  const bool is_last_lane = lane_index() == kWarpSize - 1;
  const WordGaps own =
      count_gaps_in(is_last_lane ? primes & (0 - primes) : primes, places, counters);
  const u32 next_first = from_lane(own.first, lane_index() + 1);
  if (is_last_lane || primes == 0) return 0;
  const u32 following = next_first != 0 ? kBytesPerNumber * kWordWidth + next_first
                                        : kBytesPerNumber * offset_of_following(bits, word);
  if (following == 0) return own.largest / sizeof(u32);
  const u32 counter = min((following - own.last) / u32{sizeof(u32)}, CountGaps::kCounters - 1);
  shared_add_one(counters + counter * sizeof(u32));
  return max(counter, own.largest / u32{sizeof(u32)});
}

// The first of each gap is noted only for words that may have it, which soon become rare.
__global__ void __launch_bounds__(kMaxThreadsPerBlock)
    count_all_gaps(PrimeBits bits, DeviceFoldResult result) {
  __shared__ std::array<u32, 64> places;
  u32* const firsts = shared_memory<u32>() + CountGaps::kCounters;
  for (u32 i = threadIdx.x; i < places.size(); i += blockDim.x)
    places[i] = kBytesPerNumber * offset_of_bit(i);
  for (u32 i = threadIdx.x; i < CountGaps::kCounters; i += blockDim.x) firsts[i] = 0;
  const BlockCounters counters(result.counters, CountGaps::kCounters);

  constexpr u32 kWarpWords = kWarpSize - 1;
  const u32 stride = warps_in_grid() * kWarpWords;
  const auto read = [&](u32 word) { return word < bits.size() ? bits.words[word] : 0; };
  u64 next_primes = read(warp_index_in_grid() * kWarpWords + lane_index());
  const u32 address = pinned_address(counters.data());
  WordTally tally;
  u32 least_unseen = 1;  // each smaller counter's gap has been noted before this warp's words
  for (u32 first = warp_index_in_grid() * kWarpWords; first < bits.size(); first += stride) {
    const u32 word = first + lane_index();
    const u64 primes = std::exchange(next_primes, read(word + stride));
    tally.add(word, lane_index() < kWarpWords ? primes : 0);
    const u32 largest = count_gaps_from(bits, word, primes, places.data(), address);
    if (__any_sync(kAllLanes, largest >= least_unseen) == 0) continue;

    for (u32 seen = kAllLanes;
         seen == kAllLanes && least_unseen + kWarpSize < CountGaps::kCounters;) {
      const u32 first_bit = ~atomicMax(firsts + least_unseen + lane_index(), 0);
      seen = __ballot_sync(kAllLanes, first_bit < 64 * first);
      least_unseen += __popc(seen & ~(seen + 1));
    }
    if (largest < least_unseen) continue;
    for_each_gap(bits, word, [&](u32 bit, u32 gap) {
      atomicMax(firsts + min(gap / 2, CountGaps::kCounters - 1), ~(64 * word + bit));
    });
  }
  tally.add_to(result.summary, bits);
  counters.finish();
  for (u32 i = threadIdx.x; i < CountGaps::kCounters; i += blockDim.x) {
    if (firsts[i] != 0) atomicMax(result.first_bit_complements + i, firsts[i]);
  }
}

}  // namespace

void count_gaps(const PrimeBits& bits, const DeviceFoldResult& result, const DeviceLimits& limits,
                StreamHandle stream) {
  // The firsts follow the counters.
  static_assert(BlockCounters::shared_bytes(2 * CountGaps::kCounters) != 0);
  launch(count_all_gaps, BlockCounters::grid_for(bits.size(), 2 * CountGaps::kCounters, limits),
         stream, bits, result);
}

}  // namespace warpsieve::gpu
