#pragma once

#include "kernels/sieve/prime_sources.cuh"
#include "math/divisor.hpp"

namespace warpsieve::gpu {

/// A warp's walk through its share of the large primes. Each lane has one prime, and a window of
/// 32 of its multiples in a progression. `Multiples` supplies:
///   first(prime, divisor, progression)  the offset of the first multiple, and its Place
///   passing(place)                      the bits of the window that no small prime crosses off
template <class Offset, class Source, class Multiples>
class MultipleWalk {
 public:
  __device__ MultipleWalk(const Source& source, const Multiples& multiples, Offset offset_end)
      : source_(source), multiples_(multiples), offset_end_(offset_end) {}

  /// Moves the warp on to its next window. False once it is out of primes.
  __device__ bool next_window() {
    if (__any_sync(kAllLanes, windows_left_ > 1) != 0) {
      windows_left_ -= min(windows_left_, 1U);
      skipped_ = skipped_ + 32 < multiples_in_range_ ? skipped_ + 32 : 0;
    } else if (!take_next_primes()) {
      return false;
    }
    offset_ = first_offset_ + Offset{skipped_} * prime_;
    const u32 in_window = windows_left_ != 0 ? multiples_in_range_ - skipped_ : 0;
    hits_ =
        multiples_.passing(first_place_.after(skipped_)) & __funnelshift_lc(kMaxU32, 0, in_window);
    return true;
  }

  /// Bit i is set if the i-th multiple of this lane's window is a hit.
  __device__ u32 hits() const { return hits_; }
  __device__ Offset offset_of(u32 index) const { return offset_ + Offset{index} * prime_; }

 private:
  using Prime = typename Source::Prime;

  __device__ bool take_next_primes() {
    if (!source_.has()) return false;
    const auto [prime, progression, is_spare] = source_.take();
    prime_ = prime;
    const Offset end = is_spare ? 0 : offset_end_;
    const DivisorOf<Prime> divisor(prime_);
    const auto [offset, place] = multiples_.first(prime_, divisor, progression);
    first_offset_ = offset;
    first_place_ = place;
    multiples_in_range_ =
        first_offset_ < end ? divisor.small_quotient(end - 1 - first_offset_) + 1 : 0;
    // The lanes start at different windows and wrap round, so that all segments fill at one rate.
    windows_left_ = (multiples_in_range_ + 31) / 32;
    skipped_ = round_down(windows_left_ * lane_index(), 32U);
    return true;
  }

  Source source_;
  Multiples multiples_;
  Offset offset_end_;

  Prime prime_ = 0;
  Offset first_offset_ = 0;
  typename Multiples::Place first_place_{};
  u32 multiples_in_range_ = 0;
  u32 windows_left_ = 0;  // with the current one
  u32 skipped_ = 0;       // the multiples before that window
  Offset offset_ = 0;     // of its first multiple
  u32 hits_ = 0;
};

}  // namespace warpsieve::gpu
