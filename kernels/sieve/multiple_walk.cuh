#pragma once

#include "kernels/sieve/list_hits.hpp"
#include "kernels/sieve/unpack_primes.cuh"
#include "math/divisor.hpp"

namespace warpsieve::gpu {

/// A warp's walk through its share of the large primes. Each lane has one prime, and a window of
/// its next 32 multiples in a progression. `Multiples` has kProgressions of them, and supplies
/// the type Prime and:
///   first(prime, divisor, progression)  the offset of the first multiple, and its Place
///   passing(place)                      the bits of the window that no small prime crosses off
template <class Offset, class Multiples>
class MultipleWalk {
 public:
  __device__ MultipleWalk(const LargePrimes& primes, const Multiples& multiples, Offset offset_end)
      : primes_(primes),
        multiples_(multiples),
        offset_end_(offset_end),
        next_task_(primes.begin / kWarpSize * kProgressions + warp_index_in_grid()) {
    read_ahead();
  }

  /// Moves the warp on to its next window with a hit. False once it is out of primes.
  __device__ bool next_window() {
    do {
      if (__any_sync(kAllLanes, multiples_left_ > 32) != 0) {
        multiples_left_ -= min(multiples_left_, 32U);
        offset_ += Offset{32} * prime_;
        place_.advance();
      } else if (!take_next_primes()) {
        return false;
      }
      hits_ = multiples_.passing(place_) & __funnelshift_lc(kMaxU32, 0, multiples_left_);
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
  using Prime = typename Multiples::Prime;

  // A task is a group of primes in one progression.
  static constexpr u32 kProgressions = Multiples::kProgressions;

  __device__ bool has_primes() const {
    return next_task_ < primes_.end / kWarpSize * kProgressions;
  }

  __device__ void read_ahead() {
    if (has_primes()) next_primes_ = PackedGroup(primes_.list, next_task_ / kProgressions);
  }

  __device__ bool take_next_primes() {
    if (!has_primes()) return false;
    // A lane's primes grow by less than 2^32 at a time, so the low word tells the next.
    prime_ += next_primes_.unpack() - static_cast<u32>(prime_);
    const u32 progression = next_task_ % kProgressions;
    next_task_ += warps_in_grid();
    read_ahead();

    const DivisorOf<Prime> divisor(prime_);
    const auto [offset, place] = multiples_.first(prime_, divisor, progression);
    offset_ = offset;
    place_ = place;
    multiples_left_ =
        offset_ < offset_end_ ? divisor.small_quotient(offset_end_ - 1 - offset_) + 1 : 0;
    return true;
  }

  const LargePrimes& primes_;
  Multiples multiples_;
  Offset offset_end_;
  u32 next_task_;
  PackedGroup next_primes_;

  Prime prime_ = 0;
  Offset offset_ = 0;       // of the window's first multiple
  u32 multiples_left_ = 0;  // in the range, from there on
  typename Multiples::Place place_{};
  u32 hits_ = 0;
};

}  // namespace warpsieve::gpu
