// The two ways to keep a segment in shared memory. Both offer:
//   mark(position)    cross one position off
//   take_marks(word)  clear 32 marks, and give them as bits: word_start(word) + bit·kBitStride
#pragma once

#include <utility>

#include "kernels/block/ptx.cuh"
#include "kernels/block/warp.cuh"
#include "kernels/sieve/progression.cuh"

namespace warpsieve::gpu {

/// A bit for each position. Position i lives in bank i % 32, at depth i / 32 of that bank's bits.
class BitSegment {
 public:
  static constexpr u32 kPositionsPerByte = 8;
  static constexpr u32 kBitStride = kWarpSize;

  __device__ explicit BitSegment(u8* bytes) : bytes_(bytes), address_(pinned_address(bytes)) {}

  __device__ static u32 word_start(u32 word) { return word / 32 * kRowLength + word % 32; }
  __device__ u32 address() const { return address_; }

  __device__ void mark(u32 position) const {
    const u32 depth = shift_small_right<5>(position);
    mark_word(select_bits(31, position, depth), __funnelshift_l(0, 1, depth));
  }

  __device__ void mark_word(u32 word, u32 bits) const { shared_or(address_ + 4 * word, bits); }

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

  __device__ explicit ByteSegment(u8* bytes) : bytes_(bytes), address_(pinned_address(bytes)) {}

  __device__ static u32 word_start(u32 word) { return 32 * word; }

  __device__ void mark(u32 position) const { shared_store_byte(address_ + position, 1); }

  __device__ u32 take_marks(u32 word) const {
    // Eight neighbouring words reach into all banks if four of them start with their second half.
    const u32 first = word / 4 % 2;
    uint4* quads = reinterpret_cast<uint4*>(bytes_) + u64{word} * 2;
    const u32 bits = pack(std::exchange(quads[first], uint4{})) |
                     pack(std::exchange(quads[1 - first], uint4{})) << 16;
    return __funnelshift_l(bits, bits, 16 * first);
  }

 private:
  // Eight bytes of 0 or 1 as eight bits: the multiplication gathers them in the top byte.
  __device__ static u32 pack(u32 first_four, u32 next_four) {
    return (first_four + 16 * next_four) * 0x01020408U >> 24;
  }

  __device__ static u32 pack(uint4 quad) {
    return pack(quad.x, quad.y) | pack(quad.z, quad.w) << 8;
  }

  u8* bytes_;
  u32 address_;
};

/// What a block marks: its numbers, and the whole rows of shared memory that stand for them.
template <class Segment>
struct Target {
  Progression progression;
  Segment segment;
  u32 length;

  template <class Wheel>
  __device__ u64 first_number_of(u32 word) const {
    return progression.first + u64{Segment::word_start(word)} * Wheel::kModulus;
  }

  /// Where this lane's marks go when they fall past the end.
  __device__ u32 spare_position() const { return length + lane_index(); }

  __device__ void mark_if_within(u32 position) const {
    segment.mark(min(position, spare_position()));
  }
};

}  // namespace warpsieve::gpu
