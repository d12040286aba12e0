// Tallies of all primes that read the planes of the sieve, and so need no order.
#include <numeric>

#include "kernels/block/counters.cuh"
#include "kernels/sieve/segments.cuh"
#include "matches/reducer.cuh"
#include "questions/tally/reducers.hpp"

namespace warpsieve::gpu {
namespace {

constexpr u32 kPlaneThreads = 256;

// The sieve stores no row that starts past the range.
__device__ u32 stored_words(const Progression& progression) {
  return divide_up(progression.end, kRowLength) * kWarpSize;
}

// Each block takes one segment.
template <class Wheel, class Segment>
__global__ void sum_primes(SegmentGrid grid, const u32* planes, WideSum* total) {
  constexpr std::array<u32, 5> kHaveDigit{0xaaaa'aaaa, 0xcccc'cccc, 0xf0f0'f0f0, 0xff00'ff00,
                                          0xffff'0000};
  const Progression progression = progression_at<Wheel>(grid, blockIdx.x);
  const u32* const plane = planes + u64{blockIdx.x} * (grid.length / 32);
  __shared__ std::array<u64, 2> all;
  if (threadIdx.x == 0) all = {};
  __syncthreads();
  u32 count = 0;
  u64 positions = 0;
#pragma unroll 4
  for (u32 word = threadIdx.x; word < stored_words(progression); word += blockDim.x) {
    const u32 primes = plane[word];
    u32 bit_indices = 0;
#pragma unroll
    for (u32 digit = 0; digit < kHaveDigit.size(); ++digit)
      bit_indices += __popc(primes & kHaveDigit[digit]) << digit;
    count += __popc(primes);
    positions += __popc(primes) * Segment::word_start(word) + bit_indices * Segment::kBitStride;
  }
  warp_add_to(&all[0], count);
  warp_add_to(&all[1], positions);
  __syncthreads();
  if (threadIdx.x == 0)
    add_atomically(*total, {u128{all[0]} * progression.first + u128{all[1]} * Wheel::kModulus});
}

// Let g be the factor that the modulus shares with the wheel M. A segment's numbers all leave one
// remainder r modulo g, its group, and they are r + M·place for consecutive places. So the residue
// of a place repeats after modulus / g of them.
struct ResidueCycle {
  u32 modulus;
  u32 groups;
  u32 length;
  u32 turn_inverse;  // of M / g, modulo the length
  u32 period;        // a multiple of the length
  u32 shares;        // into which the segments are dealt

  constexpr u32 rows() const { return divide_up(period, kRowLength); }
  constexpr u32 tasks() const { return rows() * shares * groups; }
};

ResidueCycle plan_cycle(u32 modulus, const SegmentGrid& grid) {
  // With so many rows in a period, little of the last one is wasted.
  constexpr u32 kUsualPeriod = 16 * kRowLength;
  // A task should read about this many words for each time that it adds to the counters.
  constexpr u64 kTaskWords = 256;
  const u32 groups = std::gcd(modulus, modulus_of(grid.kernel));
  const u32 length = modulus / groups;
  ResidueCycle cycle{modulus,
                     groups,
                     length,
                     modular_inverse(modulus_of(grid.kernel) / groups, length),
                     std::max(round_down(std::min(kUsualPeriod, grid.length), length), length),
                     1};
  const u64 words =
      divide_up(u64{grid.segments()} * grid.length, u64{cycle.period} * class_count(groups));
  cycle.shares = static_cast<u32>(std::min<u64>(divide_up(words, kTaskWords), grid.segments()));
  return cycle;
}

// How often each of the 32 bits was set. The counts' two lowest digits are kept as words of bits,
// so that only every fourth word need be spread over the bytes that hold the rest.
class BitCounts {
 public:
  using Words = std::array<u32, 4>;
  static constexpr u32 kMostAdditions = 255;

  __device__ void add(const Words& words) {
    const u32 first_carry = add_three(ones_, words[0], words[1]);
    const u32 second_carry = add_three(ones_, words[2], words[3]);
    const u32 fours = add_three(twos_, first_carry, second_carry);
#pragma unroll
    for (u32 bit = 0; bit < 8; ++bit) fours_[bit] += fours >> bit & 0x0101'0101;
  }

  __device__ u32 of_bit(u32 byte, u32 bit) const {
    const u32 shift = 8 * byte;
    return (ones_ >> shift >> bit & 1) + 2 * (twos_ >> shift >> bit & 1) +
           4 * (fours_[bit] >> shift & 0xff);
  }

 private:
  // Adds bit by bit, and returns the carries.
  __device__ static u32 add_three(u32& sum, u32 first, u32 second) {
    const u32 carries = (sum & first) | (second & (sum | first));
    sum ^= first ^ second;
    return carries;
  }

  u32 ones_ = 0;
  u32 twos_ = 0;
  std::array<u32, 8> fours_{};
};

// A thread counts the primes at one word's places in the period. Every word that it reads has the
// same residues, so it adds whole words and seldom touches a counter.
template <class Wheel, class Segment>
class PlaceCounter {
 public:
  __device__ PlaceCounter(const ResidueCycle& cycle, u32 group, u32 word, u32* counters)
      : cycle_(cycle),
        group_(group),
        first_place_(Segment::word_start(word)),
        counters_(counters) {}

  // The plane has `words` words, and starts at `place`.
  __device__ void add_plane(const u32* plane, u32 words, u32 place) {
    const auto word_at = [&](u32 word) { return word < words ? plane[word] : 0; };
    // Positions are counted from 2^31 here, since the first can be negative.
    constexpr u32 kZero = 1U << 31;
    for (u32 start = kZero + first_place_ - place; start < kZero + 32 * words;) {
      if (additions_ == BitCounts::kMostAdditions) flush();
      BitCounts::Words loaded;
#pragma unroll
      for (u32& bits : loaded) {
        constexpr u32 kStride = Segment::kBitStride;
        const u32 word = start / (32 * kStride) * kStride + start % kStride - kZero / 32;
        bits = __funnelshift_r(word_at(word), word_at(word + kStride), start / kStride);
        start += cycle_.period;
      }
      counts_.add(loaded);
      ++additions_;
    }
  }

  __device__ void flush() {
    const u32 step = Segment::kBitStride * Wheel::kModulus % cycle_.modulus;
    auto residue =
        static_cast<u32>((group_ + u64{first_place_} * Wheel::kModulus) % cycle_.modulus);
    // Unrolled whole, this would keep all 32 residues in registers.
#pragma unroll 1
    for (u32 byte = 0; byte < 4; ++byte) {
#pragma unroll
      for (u32 bit = 0; bit < 8; ++bit) {
        const u32 count = counts_.of_bit(byte, bit);
        if (count != 0 && first_place_ + (8 * byte + bit) * Segment::kBitStride < cycle_.period)
          atomicAdd(counters_ + residue, count);
        residue = min(residue + step, residue + step - cycle_.modulus);
      }
    }
    counts_ = {};
    additions_ = 0;
  }

 private:
  const ResidueCycle& cycle_;
  u32 group_;
  u32 first_place_;
  u32* counters_;
  BitCounts counts_;
  u32 additions_ = 0;
};

// A warp takes one row of the period, through the segments of one share that are in one group.
template <class Wheel, class Segment>
__device__ void count_task(const SegmentGrid& grid, const u32* planes, const ResidueCycle& cycle,
                           u32 task, u32* counters) {
  const u32 share = task / cycle.rows() % cycle.shares;
  const u32 group = task / cycle.rows() / cycle.shares;
  if (group >= cycle.groups || !is_on_wheel(group, cycle.groups)) return;
  PlaceCounter<Wheel, Segment> counter(cycle, group, task % cycle.rows() * kWarpSize + lane_index(),
                                       counters);

  const u32 segments = grid.layers * Wheel::kClasses;
  for (u32 first = share; first < segments; first += kWarpSize * cycle.shares) {
    const u32 index = first + lane_index() * cycle.shares;
    const Progression own = index < segments ? progression_at<Wheel>(grid, index) : Progression{};
    const auto residue = static_cast<u32>(own.first % cycle.modulus);
    const auto place =
        static_cast<u32>(u64{residue / cycle.groups} * cycle.turn_inverse % cycle.length);
    for (u32 holders = __ballot_sync(kAllLanes, own.end != 0 && residue % cycle.groups == group);
         holders != 0; holders &= holders - 1) {
      const u32 holder = lowest_bit(holders);
      counter.add_plane(planes + u64{from_lane(index, holder)} * (grid.length / 32),
                        from_lane(stored_words(own), holder), from_lane(place, holder));
    }
  }
  counter.flush();
}

template <class Wheel, class Segment>
__global__ void count_residues(SegmentGrid grid, const u32* planes,
                               const __grid_constant__ ResidueCycle cycle, u32* counters) {
  const BlockCounters own(counters, cycle.modulus);
  count_task<Wheel, Segment>(grid, planes, cycle, warp_index_in_grid(), own.data());
  own.finish();
}

}  // namespace

void count_planes(const CountBits& reducer, const DevicePiece& piece) {
  const SegmentGrid& grid = *piece.chunk.grid;
  const u32 threads = std::min(kPlaneThreads, piece.limits.threads_per_block);
  const ResidueCycle cycle = plan_cycle(reducer.bins.modulus(), grid);
  launch(grid.kernel == Kernel::kMod6Bytes ? count_residues<Wheel<6>, ByteSegment>
                                           : count_residues<Wheel<2310>, BitSegment>,
         {divide_up(cycle.tasks(), threads / kWarpSize), threads,
          BlockCounters::shared_bytes(cycle.modulus)},
         piece.chunk.stream, grid, piece.chunk.planes, cycle, static_cast<u32*>(piece.cells));
}

void sum_planes(const DevicePiece& piece) {
  const SegmentGrid& grid = *piece.chunk.grid;
  launch(grid.kernel == Kernel::kMod6Bytes ? sum_primes<Wheel<6>, ByteSegment>
                                           : sum_primes<Wheel<2310>, BitSegment>,
         {grid.segments(), std::min(kPlaneThreads, piece.limits.threads_per_block)},
         piece.chunk.stream, grid, piece.chunk.planes, static_cast<WideSum*>(piece.cells));
}

}  // namespace warpsieve::gpu
