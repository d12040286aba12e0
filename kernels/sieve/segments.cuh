// The two ways to keep a segment in shared memory. Both offer:
//   mark(position)    cross one position off
//   Cursor            the same in fewer instructions, for strides that keep to one bank
//   Cursor::clamp     move a cursor that has passed the end to the spare bytes
//   spread(lane, i)   which multiple a lane's i-th cursor takes, so that lanes never share a bank
//   take_marks(word)  clear 32 marks, and give them as bits: word_start(word) + bit·kBitStride
#pragma once

#include <utility>

#include "kernels/block/ptx.cuh"
#include "kernels/block/warp.cuh"
#include "kernels/sieve/sieve.hpp"

namespace warpsieve::gpu {

/// Independent marks in flight for each thread.
inline constexpr u32 kCursors = 4;

/// The shuffle keeps the compiler from working the address out again for every prime.
__device__ inline u32 pinned_address(const u8* bytes) {
  return from_lane(shared_address(bytes), 0);
}

/// A bit for each position. Position i lives in bank i % 32, at depth i / 32 of that bank's bits.
class BitSegment {
 public:
  static constexpr u32 kPositionsPerByte = 8;
  static constexpr u32 kBitStride = kWarpSize;

  class Cursor {
   public:
    Cursor() = default;
    __device__ Cursor(const BitSegment& segment, u32 position)
        : row_bits_(segment.address_ + position / 8),
          bank_bits_(position * 4),
          bit_(__funnelshift_l(0, 1, position / 32)) {}

    __device__ void clamp(const BitSegment& segment, u32 length) {
      row_bits_ = min(row_bits_, segment.address_ + length / 8);
    }

    /// Moves on by 32·`step` positions.
    __device__ void advance(u32 step) {
      row_bits_ += 4 * step;
      bit_ = __funnelshift_l(bit_, bit_, step);
    }

    __device__ void mark() const { shared_or(select_bits(127, bank_bits_, row_bits_), bit_); }

   private:
    u32 row_bits_ = 0;   // the word's address takes its high bits from here
    u32 bank_bits_ = 0;  // and its low seven from here
    u32 bit_ = 0;
  };

  __device__ explicit BitSegment(u8* bytes) : bytes_(bytes), address_(pinned_address(bytes)) {}

  __device__ static u32 spread(u32 lane, u32 cursor) { return lane + kWarpSize * cursor; }
  __device__ static u32 word_start(u32 word) { return word / 32 * kRowLength + word % 32; }

  __device__ void mark(u32 position) const {
    const u32 depth = position / 32;
    shared_or(address_ + 4 * select_bits(31, position, depth), __funnelshift_l(0, 1, depth));
  }

  __device__ u32 take_marks(u32 word) const {
    return std::exchange(reinterpret_cast<u32*>(bytes_)[word], 0);
  }

 private:
  u8* bytes_;
  u32 address_;
};

/// A byte for each position, in order. Marks are plain stores: threads that race for a byte all
/// write 1, and nothing reads it before the next barrier.
class ByteSegment {
 public:
  static constexpr u32 kPositionsPerByte = 1;
  static constexpr u32 kBitStride = 1;

  class Cursor {
   public:
    Cursor() = default;
    __device__ Cursor(const ByteSegment& segment, u32 position)
        : address_(segment.address_ + position) {}

    __device__ void clamp(const ByteSegment& segment, u32 length) {
      address_ = min(address_, segment.address_ + length);
    }
    __device__ void advance(u32 step) { address_ += 32 * step; }
    __device__ void mark() const { shared_store_byte(address_, 1); }

   private:
    u32 address_ = 0;
  };

  __device__ explicit ByteSegment(u8* bytes) : bytes_(bytes), address_(pinned_address(bytes)) {}

  __device__ static u32 spread(u32 lane, u32 cursor) { return kCursors * lane + cursor; }
  __device__ static u32 word_start(u32 word) { return 32 * word; }

  __device__ void mark(u32 position) const { Cursor(*this, position).mark(); }

  __device__ u32 take_marks(u32 word) const {
    uint4* quads = reinterpret_cast<uint4*>(bytes_) + u64{word} * 2;
    const uint4 low = std::exchange(quads[0], uint4{});
    const uint4 high = std::exchange(quads[1], uint4{});
    return pack(low.x, low.y) | pack(low.z, low.w) << 8 | pack(high.x, high.y) << 16 |
           pack(high.z, high.w) << 24;
  }

 private:
  // Eight bytes of 0 or 1 as eight bits: the multiplication gathers them in the top byte.
  __device__ static u32 pack(u32 first_four, u32 next_four) {
    return (first_four + 16 * next_four) * 0x01020408U >> 24;
  }

  u8* bytes_;
  u32 address_;
};

}  // namespace warpsieve::gpu
