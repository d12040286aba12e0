// One warp's segment in shared memory, with a bit for each number that is coprime to 30.
//
// A row of four words has four byte counters: the survivors of its first word, of its first two,
// and so on. One subtraction keeps them right as a bit is crossed off. Before leaves are counted,
// the rows' totals are summed up, and a count is then two look-ups and one word's bits.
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
  static constexpr u32 kBytes = kRows * (sizeof(uint4) + sizeof(u32) + sizeof(u16));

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
    u32 removed = 0;
    for (u32 word = bit / 32; word < size_; word += prime) removed += remove(word, 1U << bit % 32);
    survivors_ -= warp_sum(removed);
    __syncwarp();
  }

  /// Each lane that `takes_part` crosses off a prime of its own, and survivors() is no longer
  /// right. Returns a bit for each of the prime's first 32 odd multiples that was still a survivor.
  __device__ u32 cross_off_each(const Multiples& own, bool takes_part) const {
    constexpr u32 kWheel = 0x208a'2882;  // a bit for each residue
    const u32 passed = __popc(kWheel << (31 - own.turn));
    u32 gaps = __funnelshift_r(gourdon::kHalfGaps, gourdon::kHalfGaps, 4 * passed);
    const u32 first = 2 * own.first_odd_index() + 1;
    const u32 end = takes_part ? width() : 0;
    u32 removed = 0;
    for (u32 step = (offset_of_bit(passed) - own.turn - 1) / 2;
         first + step * 2 * own.prime < end;) {
      const u32 bit = multiply_high(first + step * 2 * own.prime, 0x4444'4445U);  // times 8/30
      removed |= __funnelshift_l(0, remove(bit / 32, 1U << bit % 32), step);
      step += gaps % 16;
      gaps = __funnelshift_r(gaps, gaps, 4);
    }
    __syncwarp();
    return removed;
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

  /// The survivors up to the odd number with index j.
  __device__ static int count(u32 j) {
    const u32 bit = gourdon::wheel_bit_up_to(j);
    const u32 word = bit / 32;
    return before()[word / 4] + reinterpret_cast<const u8*>(rows())[word] -
           __popc(__funnelshift_r(words()[word] >> 1, 0, bit));
  }

 private:
  __device__ static u32* words() { return shared_memory<u32>(); }
  __device__ static u32* rows() { return words() + u64{4} * kRows; }
  __device__ static u16* before() { return reinterpret_cast<u16*>(rows() + kRows); }

  // The lanes take the 32 multiples of four turns of the wheel, which then repeat every p words.
  __device__ static u32 first_bit(u32 prime, u32 bits_before) {
    const u32 bit = prime * (4 * offset_of_bit(lane_index())) / 15 - bits_before;
    return min(bit, bit + 32 * prime);
  }

  __device__ void clear(u32 prime, u32 bits_before) const {
    const u32 bit = first_bit(prime, bits_before);
    for (u32 word = bit / 32; word < size_; word += prime)
      atomicAnd(words() + word, ~(1U << bit % 32));
  }

  // Returns 1 if the bit was still set.
  __device__ static u32 remove(u32 word, u32 mask) {
    const u32 was_set = (atomicAnd(words() + word, ~mask) & mask) != 0 ? 1 : 0;
    // Subtracting nothing costs less than a branch.
    atomicAdd(rows() + word / 4, __funnelshift_l(0, was_set * (0 - 0x0101'0101U), 8 * word));
    return was_set;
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
