// One warp's segment in shared memory, with a bit for each number that is coprime to 30.
//
// A row of four words has four byte counters: the survivors of its first word, of its first two,
// and so on. One subtraction keeps them right as a bit is crossed off. Before leaves are counted,
// the rows' totals are summed up, and a count is then three look-ups and one word's bits.
#pragma once

#include "formulas/gourdon/kernels/kernels.hpp"
#include "kernels/block/warp.cuh"
#include "kernels/runtime/launch.cuh"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {

/// Where a prime's multiples fall in a segment.
struct Multiples {
  u32 prime;
  u32 turn;       // the last cofactor before the segment, modulo 30
  u32 remainder;  // of the segment's start

  /// How many bits before the segment the latest multiple of 30p lies.
  __device__ u32 bits_before() const { return (turn * prime + remainder) / kByteWidth * 8; }

  /// Of the first odd multiple, among the segment's odd numbers.
  __device__ u32 first_odd_index() const { return ((1 + turn % 2) * prime - remainder) / 2; }
};

template <u32 RowsPerLane>
class CountedSegment {
 public:
  static constexpr u32 kRows = RowsPerLane * kWarpSize;
  static constexpr u32 kBytes = kRows * (sizeof(uint4) + sizeof(u32) + sizeof(u16)) + 64;

  /// Once for each block, before any segment.
  __device__ static void write_shifts() {
    for (u32 j = lane_index(); j < kWordOddNumbers; j += kWarpSize)
      shifts()[j * 64 / kWordOddNumbers] = static_cast<u8>(gourdon::wheel_bit_up_to(j) + 1);
  }

  /// Starts with the survivors of the primes up to 19. `low` and `width` are multiples of 240.
  __device__ CountedSegment(u64 low, u32 width) : size_(width / (4 * kByteWidth)) {
    __syncwarp();
    for (u32 row = lane_index(); row < kRows; row += kWarpSize) {
      const u32 first_half = 4 * row < size_ ? kMaxU32 : 0;
      const u32 second_half = 4 * row + 2 < size_ ? kMaxU32 : 0;
      shared_memory<uint4>()[row] = {first_half, first_half, second_half, second_half};
    }
    __syncwarp();
    constexpr u32 kPeriod = 7 * 11 * 13 * 17 * 19;
    const auto bytes_before = static_cast<u32>(low / kByteWidth % kPeriod);
    for (const u32 prime : {7U, 11U, 13U, 17U, 19U}) clear(prime, bytes_before % prime * 8);
    recount();
  }

  __device__ u32 width() const { return size_ * 4 * kByteWidth; }
  __device__ u32 survivors() const { return survivors_; }

  /// The whole warp crosses off one prime.
  __device__ void cross_off(u32 prime, u32 bits_before) {
    // So many marks cost more to count one by one than all at once.
    if (prime < 64) {
      clear(prime, bits_before);
      return recount();
    }
    const u32 bit = first_bit(prime, bits_before);
    const u32 mask = 1U << bit % 32;
    u32 steps = 0;
    u32 word = bit / 32;
    // Two at a time hide the delay of each.
#pragma unroll 1
    for (; word + prime < size_; word += 2 * prime) {
      const u32 first = take(word, mask);
      const u32 second = take(word + prime, mask);
      count_down(word, first);
      count_down(word + prime, second);
      steps += first + second;
    }
    if (word < size_) steps += count_down(word, take(word, mask));
    constexpr u32 kInverse = word_inverse(kStep);
    survivors_ -= warp_sum(steps) * kInverse;
    __syncwarp();
  }

  /// Each lane that `takes_part` crosses off a prime of its own, and survivors() is no longer
  /// right. Returns a bit for each of the prime's first 32 odd multiples that was still a survivor.
  __device__ u32 cross_off_each(const Multiples& own, bool takes_part) const {
    u32 removed = 0;
    for_each_multiple(own, takes_part ? width() : 0, [&](u32 step, u32 bit) {
      removed |= __funnelshift_l(0, remove(bit / 32, 1U << bit % 32), step);
    });
    __syncwarp();
    return removed;
  }

  /// The same for all lanes, whose primes may share multiples. Those count for the lowest lane, and
  /// survivors() stays right. No prime has more than 31 odd multiples.
  __device__ u32 cross_off_in_order(const Multiples& own, gourdon::ShortDivider by_prime) {
    u32 found = 0;
    for_each_multiple(own, width(), [&](u32 step, u32 bit) {
      found |= (__funnelshift_r(words()[bit / 32], 0, bit) & 1) << step;
    });
    __syncwarp();
    const u32 first = own.first_odd_index();
    u32 shared = 0;
    for (u32 left = found; left != 0;) {
      const u32 step = highest_bit(left);
      const u32 bit = bit_of(2 * (first + step * own.prime) + 1);
      left ^= 1U << step;
      shared |= (remove(bit / 32, 1U << bit % 32) ^ 1) << step;
    }
    for (u32 losers; (losers = __ballot_sync(kAllLanes, shared != 0)) != 0;) {
      const u32 j = from_lane(first + highest_bit(shared | 1) * own.prime, highest_bit(losers));
      const u32 step = by_prime(j - min(first, j));
      const u32 mask = first + step * own.prime == j ? 1U << step : 0;
      shared &= ~mask;
      if (lane_index() != lowest_bit(__ballot_sync(kAllLanes, mask != 0))) found &= ~mask;
    }
    survivors_ -= warp_sum(static_cast<u32>(__popc(found)));
    __syncwarp();
    return found;
  }

  /// Makes count() right for the present survivors.
  __device__ static void sum_rows() {
    constexpr u32 kQuads = RowsPerLane / 4;
    std::array<u32, RowsPerLane + 1> sums{};
#pragma unroll
    for (u32 quad = 0; quad < kQuads; ++quad) {
      const uint4 four = reinterpret_cast<const uint4*>(rows())[kQuads * lane_index() + quad];
      const u32 row = 4 * quad;
      sums[row + 1] = sums[row] + (four.x >> 24);
      sums[row + 2] = sums[row + 1] + (four.y >> 24);
      sums[row + 3] = sums[row + 2] + (four.z >> 24);
      sums[row + 4] = sums[row + 3] + (four.w >> 24);
    }
    const u32 lanes_before = (warp_inclusive_sum(sums.back()) - sums.back()) * 0x1'0001;
    const auto pair = [&](u32 row) { return (sums[row + 1] << 16) + sums[row] + lanes_before; };
#pragma unroll
    for (u32 quad = 0; quad < kQuads; ++quad) {
      reinterpret_cast<u64*>(before())[kQuads * lane_index() + quad] =
          u64{pair(4 * quad + 2)} << 32 | pair(4 * quad);
    }
    __syncwarp();
  }

  /// The survivors up to an odd number, whose index is as LeafDivider::biased() gives it.
  __device__ static int count(u32 biased) {
    // The high word of this quotient is the number's word, and the top of the low one tells its
    // bit.
    constexpr u32 kInverse = (u64{1} << 32) / kWordOddNumbers + 1;
    const u64 quotient = u64{biased} * kInverse - u64{gourdon::kRounderBits} * kInverse;
    const auto word = static_cast<u32>(quotient >> 32);
    const u32 shift = shifts()[static_cast<u32>(quotient) >> 26];
    return before()[word / 4] + reinterpret_cast<const u8*>(rows())[word] -
           __popc(__funnelshift_rc(words()[word], 0, shift));
  }

 private:
  static constexpr u32 kWordOddNumbers = 2 * kByteWidth;

  // Takes 1 from each of a row's counters.
  static constexpr u32 kStep = 0 - 0x0101'0101U;

  __device__ static u32* words() { return shared_memory<u32>(); }
  __device__ static u32* rows() { return words() + u64{4} * kRows; }
  __device__ static u16* before() { return reinterpret_cast<u16*>(rows() + kRows); }
  __device__ static u8* shifts() { return reinterpret_cast<u8*>(before() + kRows); }

  // Of a number in the segment that is coprime to 30, that is 8/30 of it.
  __device__ static u32 bit_of(u32 offset) { return multiply_high(offset, 0x4444'4445U); }

  // Visits the multiples before `end` that have a bit, with how many odd ones come before each.
  template <class Visit>
  __device__ static void for_each_multiple(const Multiples& own, u32 end, Visit visit) {
    constexpr u32 kWheel = 0x208a'2882;  // a bit for each residue
    const u32 passed = __popc(kWheel << (31 - own.turn));
    u32 gaps = __funnelshift_r(gourdon::kHalfGaps, gourdon::kHalfGaps, 4 * passed);
    const u32 first = 2 * own.first_odd_index() + 1;
    for (u32 step = (offset_of_bit(passed) - own.turn - 1) / 2;
         first + step * 2 * own.prime < end;) {
      visit(step, bit_of(first + step * 2 * own.prime));
      step += gaps % 16;
      gaps = __funnelshift_r(gaps, gaps, 4);
    }
  }

  // The lanes take the 32 multiples of four turns of the wheel, which then repeat every p words.
  // The fraction is too large by under 2^-31, which is harmless for primes below 2^27.
  __device__ static u32 first_bit(u32 prime, u32 bits_before) {
    const u32 scaled = 4 * offset_of_bit(lane_index());
    const u32 fraction = scaled % 15 * 0x1111'1111 + 1;
    const u32 bit = prime * (scaled / 15) + multiply_high(prime, fraction) - bits_before;
    return min(bit, bit + 32 * prime);
  }

  __device__ void clear(u32 prime, u32 bits_before) const {
    const u32 bit = first_bit(prime, bits_before);
    for (u32 word = bit / 32; word < size_; word += prime)
      atomicAnd(words() + word, ~(1U << bit % 32));
  }

  // Returns kStep if the bit was still set, and otherwise 0.
  __device__ static u32 take(u32 word, u32 mask) {
    return (atomicAnd(words() + word, ~mask) & mask) != 0 ? kStep : 0;
  }

  // Subtracting nothing costs less than a branch. Returns the step.
  __device__ static u32 count_down(u32 word, u32 step) {
    atomicAdd(rows() + word / 4, __funnelshift_l(0, step, 8 * word));
    return step;
  }

  // Returns 1 if the bit was still set.
  __device__ static u32 remove(u32 word, u32 mask) {
    return count_down(word, take(word, mask)) % 2;
  }

  __device__ void recount() {
    __syncwarp();
    u32 total = 0;
#pragma unroll 4
    for (u32 row = lane_index(); row < kRows; row += kWarpSize) {
      const uint4 four = shared_memory<uint4>()[row];
      const u32 counters = __popc(four.x) * 0x0101'0101U + __popc(four.y) * 0x0101'0100U +
                           __popc(four.z) * 0x0101'0000U + __popc(four.w) * 0x0100'0000U;
      rows()[row] = counters;
      total += counters >> 24;
    }
    survivors_ = warp_sum(total);
    __syncwarp();
  }

  u32 size_;  // in words
  u32 survivors_ = 0;
};

}  // namespace warpsieve::gpu
