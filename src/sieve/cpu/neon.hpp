// What the NEON loops of the sieve and of the formulas share. Every 64-bit ARM processor has NEON.
#pragma once

#include <arm_neon.h>

#include "math/integers.hpp"

namespace warpsieve::neon {

/// Four vectors, which one instruction loads.
using Line = uint8x16x4_t;

inline Line load_line(const void* bytes) { return vld1q_u8_x4(static_cast<const u8*>(bytes)); }

/// Each lane has the ones of the four bytes in its place.
inline uint8x16_t ones_of(const Line& line) {
  return (vcntq_u8(line.val[0]) + vcntq_u8(line.val[1])) +
         (vcntq_u8(line.val[2]) + vcntq_u8(line.val[3]));
}

/// Counts the ones of some lines.
class LineCounter {
 public:
  /// A lane of 16 bits gains up to 64 from each line.
  static constexpr u32 kMostLines = 1023;

  void add(const Line& line) { lanes_ = vpadalq_u8(lanes_, ones_of(line)); }
  u32 total() const { return vaddlvq_u16(lanes_); }

 private:
  uint16x8_t lanes_{};
};

/// Each lane gains all the lanes before it.
inline uint16x8_t running_sums(uint16x8_t lanes) {
  const uint16x8_t zeros{};
  lanes += vextq_u16(zeros, lanes, 7);
  lanes += vextq_u16(zeros, lanes, 6);
  return lanes + vextq_u16(zeros, lanes, 4);
}

}  // namespace warpsieve::neon
