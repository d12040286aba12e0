#include "kernels/sieve/packed_primes.hpp"

#include "kernels/runtime/launch.cuh"
#include "kernels/scan/scan.hpp"
#include "kernels/sieve/unpack_primes.cuh"
#include "math/prime_bits.hpp"

namespace warpsieve::gpu {
namespace {

using Wheel30 = Wheel<30>;
constexpr u32 kThreads = kPrimeBatch;

// One row of all eight planes: 30,720 consecutive numbers, held by a warp. In step j, each lane
// has the primes among 30 numbers as the bits of a byte, and the lanes are in order.
class PlaneRow {
 public:
  static constexpr u32 kSteps = 32;

  __device__ PlaneRow(const SievedPlanes& sieved, u32 row)
      : first_number_(static_cast<u32>(sieved.grid.base()) +
                      (row * kRowLength + lane_index()) * Wheel30::kModulus) {
    const u32 rows_per_layer = sieved.grid.length / kRowLength;
#pragma unroll
    for (u32 plane = 0; plane < Wheel30::kClasses; ++plane) {
      const u32 segment = row / rows_per_layer * Wheel30::kClasses + plane;
      const u32 stored_row = segment * rows_per_layer + row % rows_per_layer;
      words_[plane] = sieved.planes[stored_row * kWarpSize + lane_index()];
    }
  }

  __device__ u32 primes_at(u32 step) const {
    u32 bits = 0;
#pragma unroll
    for (u32 plane = 0; plane < Wheel30::kClasses; ++plane) {
      bits |= (words_[plane] >> step & 1) << plane;
    }
    return bits;
  }

  __device__ u32 number(u32 step, u32 plane) const {
    return first_number_ + step * kWarpSize * Wheel30::kModulus + offset_of_bit(plane);
  }

  __device__ u32 own_count() const {
    u32 count = 0;
#pragma unroll
    for (const u32 word : words_) count += __popc(word);
    return count;
  }

  // Numbers wrap at 2^32, so they are compared by their distance from the row's start.
  __device__ u32 last_prime() const {
    const u32 start = first_number_ - lane_index() * Wheel30::kModulus;
    u32 last = 0;
#pragma unroll
    for (u32 plane = 0; plane < Wheel30::kClasses; ++plane) {
      if (words_[plane] != 0) last = max(last, number(highest_bit(words_[plane]), plane) - start);
    }
    return start + warp_max(last);
  }

 private:
  std::array<u32, Wheel30::kClasses> words_{};
  u32 first_number_;
};

__global__ void survey_rows(SievedPlanes sieved) {
  const u32 row = warp_index_in_grid();
  if (row >= sieved.rows()) return;
  const PlaneRow primes(sieved, row);
  const u32 count = warp_sum(primes.own_count());
  const u32 last_prime = primes.last_prime();
  if (lane_index() != 0) return;
  sieved.row_counts[row] = count;
  sieved.row_last_primes[row] = last_prime;
}

__device__ void push(const PackedPrimes& list, ListEnd& end, u32 prime) {
  list.half_gaps[end.size] = static_cast<u8>((prime - end.last_prime) / 2);
  if (end.size % kWarpSize == 0) list.group_bases[end.size / kWarpSize] = end.last_prime;
  end = {end.size + 1, prime};
}

__global__ void pack_rows(SievedPlanes sieved, PackedPrimes list, ListEnd old_end) {
  const u32 row = warp_index_in_grid();
  if (row >= sieved.rows() || sieved.row_counts[row] == sieved.row_counts[row + 1]) return;
  const PlaneRow primes(sieved, row);
  // Only rows at the end of the range can be empty: no prime gap here is as long as a row.
  ListEnd end{old_end.size + sieved.row_counts[row],
              row == 0 ? old_end.last_prime : sieved.row_last_primes[row - 1]};

  for (u32 step = 0; step < PlaneRow::kSteps; ++step) {
    const u32 bits = primes.primes_at(step);
    const u32 through_lane = warp_inclusive_sum(__popc(bits));
    const u32 own_last = bits != 0 ? primes.number(step, highest_bit(bits)) : 0;
    const u32 holders_below = __ballot_sync(kAllLanes, bits != 0) & ((1U << lane_index()) - 1);
    const u32 last_below = from_lane(own_last, highest_bit(holders_below | 1));

    ListEnd own{end.size + through_lane - __popc(bits),
                holders_below != 0 ? last_below : end.last_prime};
    for (u32 left = bits; left != 0; left &= left - 1) {
      push(list, own, primes.number(step, lowest_bit(left)));
    }
    end = {from_last_lane(own.size), from_last_lane(own.last_prime)};
  }

  const bool is_last = sieved.row_counts[row + 1] == sieved.row_counts[sieved.rows()];
  while (is_last && lane_index() == 0 && end.size % kPrimeBatch != 0) {
    push(list, end, end.last_prime);
  }
}

__global__ void unpack_for_wheel(PackedPrimes list, u32 modulus, SievingPrime* primes) {
  const u32 group = warp_index_in_grid();
  primes[group * kWarpSize + lane_index()] =
      SievingPrime(PackedGroup(list, group).unpack(), modulus);
}

template <class Wheel>
__global__ void unpack_for_layers(PackedPrimes list, SegmentGrid grid, LayerPrime* primes) {
  const u32 group = warp_index_in_grid();
  const u32 prime = PackedGroup(list, group).unpack();
  // For both wheels, the 60th power of every residue is 1.
  u32 inverse = 1;
  const u32 residue = prime % Wheel::kModulus;
#pragma unroll
  for (u32 bit = 32; bit != 0; bit /= 2) {
    inverse = inverse * inverse % Wheel::kModulus;
    if ((59 & bit) != 0) inverse = inverse * residue % Wheel::kModulus;
  }
  const u64 turns = SegmentGrid::base_for(grid.range.start, Wheel::kModulus) / Wheel::kModulus;
  for (u64 layer = 0; layer < grid.layers; ++layer) {
    primes[layer * threads_in_grid() + thread_index_in_grid()] =
        LayerPrime(prime, inverse, turns + layer * grid.length);
  }
}

}  // namespace

void append_primes(const SievedPlanes& sieved, PackedPrimes list, ListEnd end,
                   const DeviceLimits& limits, StreamHandle stream) {
  const Grid warp_per_row{divide_up(sieved.rows(), kThreads / kWarpSize), kThreads};
  launch(survey_rows, warp_per_row, stream, sieved);
  scan_counts(sieved.row_counts, sieved.rows(), limits, stream);
  launch(pack_rows, warp_per_row, stream, sieved, list, end);
}

void make_sieving_primes(PackedPrimes list, u32 count, u32 modulus, SievingPrime* primes,
                         StreamHandle stream) {
  launch(unpack_for_wheel, {count / kThreads, kThreads}, stream, list, modulus, primes);
}

void make_layer_primes(PackedPrimes list, u32 count, const SegmentGrid& grid, LayerPrime* primes,
                       StreamHandle stream) {
  launch(grid.kernel == Kernel::kMod2310Bits ? unpack_for_layers<Wheel<2310>>
                                             : unpack_for_layers<Wheel<30030>>,
         {count / kThreads, kThreads}, stream, list, grid, primes);
}

}  // namespace warpsieve::gpu
