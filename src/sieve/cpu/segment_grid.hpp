#pragma once

#include "math/range.hpp"
#include "math/wheel.hpp"

namespace warpsieve::cpu {

/// The numbers first, first + modulus, ... of one segment. Positions from `begin` up to `end` lie
/// in the range, and `begin` is at most 8.
struct Progression {
  u64 first = 0;
  u32 begin = 0;
  u32 end = 0;
};

/// How a range is cut into segments: each class of the wheel into `layers` of `length` positions.
struct SegmentGrid {
  Range range;
  u32 modulus = 0;
  u32 length = 0;  // a multiple of 64
  u32 layers = 0;

  /// At least `least_segments`, if the range allows, and none longer than `longest`.
  static SegmentGrid covering(Range range, u32 modulus, u32 longest, u32 least_segments) {
    SegmentGrid grid{.range = range, .modulus = modulus};
    const u64 positions = (range.stop - grid.base()) / modulus + 1;
    const u64 layers = std::max<u64>(divide_up(positions, round_down(longest, 64U)),
                                     divide_up(least_segments, grid.classes()));
    grid.length = static_cast<u32>(round_up(divide_up(positions, layers), 64U));
    grid.layers = static_cast<u32>(divide_up(positions, grid.length));
    return grid;
  }

  /// With a wheel of 30, the start of a word of PrimeBits.
  u64 base() const { return round_down(range.start, 8 * modulus); }
  u32 classes() const { return class_count(modulus); }
  u32 segments() const { return layers * classes(); }
  u64 positions() const { return u64{segments()} * length; }

  Progression progression(u32 residue, u32 layer) const {
    // Offsets are compared, not numbers, since base + offset may pass 2^64.
    const u64 offset = u64{layer} * length * modulus + residue;
    if (offset > range.stop - base()) return {};
    const u64 first = base() + offset;
    return {first, static_cast<u32>(divide_up(range.start - std::min(first, range.start), modulus)),
            static_cast<u32>(std::min<u64>((range.stop - first) / modulus + 1, length))};
  }
};

}  // namespace warpsieve::cpu
