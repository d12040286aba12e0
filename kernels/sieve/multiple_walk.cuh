#pragma once

#include "kernels/sieve/list_hits.hpp"
#include "kernels/sieve/unpack_primes.cuh"
#include "math/cofactor_filter.hpp"
#include "math/divisor.hpp"

namespace warpsieve::gpu {

/// A warp's walk through its share of the large primes. Each lane has one prime, and a window of
/// its next 32 odd multiples. Those are counted from an even base: number = base + 2·offset + 1.
template <class Offset>
class MultipleWalk {
 public:
  __device__ MultipleWalk(const LargePrimes& primes, u64 base, u64 stop)
      : primes_(primes),
        base_(base),
        offset_end_((stop - base + 1) / 2),
        next_group_(primes.begin / kWarpSize + warp_index_in_grid()) {
    read_ahead();
  }

  /// Moves the warp on to its next window with a hit. False once it is out of primes.
  __device__ bool next_window(const CofactorFilter& filter) {
    do {
      if (__any_sync(kAllLanes, multiples_left_ > 32) != 0) {
        multiples_left_ -= min(multiples_left_, 32U);
        offset_ += Offset{32} * prime_;
        place_.advance();
      } else if (!take_next_primes()) {
        return false;
      }
      hits_ = filter.passing(place_) & __funnelshift_lc(kMaxU32, 0, multiples_left_);
    } while (!warp_has_hits());
    return true;
  }

  __device__ bool warp_has_hits() const { return __any_sync(kAllLanes, has_hits()) != 0; }
  __device__ bool has_hits() const { return hits_ != 0; }
  __device__ u32 hit_count() const { return __popc(hits_); }

  /// Removes a hit from this lane's window, and returns its offset.
  __device__ Offset take_hit() {
    const u32 bit = highest_bit(hits_);
    hits_ ^= 1U << bit;
    return offset_ + Offset{bit} * prime_;
  }

 private:
  __device__ bool has_primes() const { return next_group_ < primes_.end / kWarpSize; }

  __device__ void read_ahead() {
    if (has_primes()) next_primes_ = PackedGroup(primes_.list, next_group_);
  }

  __device__ bool take_next_primes() {
    if (!has_primes()) return false;
    prime_ = next_primes_.unpack();
    next_group_ += warps_in_grid();
    read_ahead();

    const Divisor divisor(prime_);
    const auto [quotient, remainder] = divisor.divide(base_);
    // The base is even, so the quotient and the remainder are both odd or both even.
    offset_ = quotient % 2 == 0 ? (prime_ - remainder) / 2 : prime_ - (remainder + 1) / 2;
    place_ = CofactorFilter::Place((quotient + 1) | 1);
    multiples_left_ =
        offset_ < offset_end_ ? divisor.small_quotient(offset_end_ - 1 - offset_) + 1 : 0;
    return true;
  }

  const LargePrimes& primes_;
  u64 base_;
  Offset offset_end_;
  u32 next_group_;
  PackedGroup next_primes_;

  u32 prime_ = 0;
  Offset offset_ = 0;       // of the window's first multiple
  u32 multiples_left_ = 0;  // in the range, from there on
  CofactorFilter::Place place_;
  u32 hits_ = 0;
};

}  // namespace warpsieve::gpu
