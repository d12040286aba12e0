#pragma once

#include "kernels/sieve/segments.cuh"

namespace warpsieve::gpu {

/// A position of a BitSegment that moves within one bank. That takes fewer instructions than
/// marking each position afresh.
class BankCursor {
 public:
  BankCursor() = default;

  /// The argument is four times the position, and is below 2^24.
  __device__ explicit BankCursor(u32 quadrupled)
      : row_bits_(shift_small_right<5>(quadrupled)),
        bank_bits_(quadrupled),
        bit_(__funnelshift_l(0, 1, shift_small_right<7>(quadrupled))) {}

  /// Moves on by 32·`step` positions.
  __device__ void advance(u32 step) {
    row_bits_ += 4 * step;
    bit_ = __funnelshift_l(bit_, bit_, step);
  }

  /// Where the word lies in the segment, in bytes.
  __device__ u32 offset() const { return select_bits(127, bank_bits_, row_bits_); }
  __device__ u32 bit() const { return bit_; }

  __device__ void mark(const BitSegment& segment) const {
    shared_or(segment.address() + offset(), bit_);
  }

  __device__ void mark_and_advance(const BitSegment& segment, u32 step) {
    mark(segment);
    advance(step);
  }

  /// A position past the end marks the bank's spare word.
  __device__ void mark_if_within(const Target<BitSegment>& target) const {
    const u32 row_bits = min(row_bits_, target.length / 8);
    shared_or(target.segment.address() + select_bits(127, bank_bits_, row_bits), bit_);
  }

  /// The same cursor, `rows` rows further on.
  __device__ BankCursor lower_by(u32 rows) const {
    BankCursor moved = *this;
    moved.row_bits_ += 128 * rows;
    return moved;
  }

 private:
  u32 row_bits_ = 0;   // the word's offset takes its high bits from here
  u32 bank_bits_ = 0;  // and its low seven from here
  u32 bit_ = 0;
};

/// Goes through a prime's first `Banks` multiples, which differ modulo `Banks`, in the order of
/// those residues. Each lane starts from its own. So with 32 the lanes of a warp never meet in a
/// bank, and with 16 at most two do.
template <u32 Banks>
class BankWalk {
 public:
  BankWalk() = default;

  __device__ BankWalk(u32 prime, u32 hit) {
    const u32 inverse = prime * (2 - prime * prime) % Banks;  // prime·inverse ≡ 1 (mod Banks)
    step_ = 4 * inverse * prime;
    wrapping_step_ = step_ - 4 * Banks * prime;
    quadrupled_ = 4 * (hit + (lane_index() - hit) * inverse % Banks * prime);
  }

  __device__ BankCursor next() {
    return BankCursor(std::exchange(
        quadrupled_, __viaddmin_u32(quadrupled_, wrapping_step_, quadrupled_ + step_)));
  }

 private:
  u32 step_ = 0;
  u32 wrapping_step_ = 0;
  u32 quadrupled_ = 0;
};

}  // namespace warpsieve::gpu
