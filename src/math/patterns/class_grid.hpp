#pragma once

#include "math/range.hpp"

namespace warpsieve::patterns {

/// The indices first, first + modulus, ... of one segment, of which `size` lie in the chunk.
struct ClassSegment {
  u64 first = 0;
  u32 size = 0;
};

/// How a chunk of indices is cut: each class of the wheel into `layers` of `length` positions.
/// Segment s is of class s % classes, in layer s / classes.
struct ClassGrid {
  /// Lengths are multiples of this, which is a row of the GPU's shared memory.
  static constexpr u32 kLengthStep = 1024;
  /// Below this width, no offset within a chunk can wrap.
  static constexpr u64 kWidestChunk = u64{1} << 62;

  Range chunk;
  u64 modulus = 1;
  u64 classes = 1;
  u32 length = 0;
  u64 layers = 0;

  /// Has at least `least_segments`, if the chunk allows, and none longer than `longest`.
  static constexpr ClassGrid covering(Range chunk, u64 modulus, u64 classes, u32 longest,
                                      u64 least_segments) {
    const u64 positions = (chunk.stop - chunk.start) / modulus + 1;
    const u64 layers = std::max(divide_up(positions, longest), divide_up(least_segments, classes));
    const auto length = static_cast<u32>(round_up(divide_up(positions, layers), kLengthStep));
    return {chunk, modulus, classes, length, divide_up(positions, length)};
  }

  constexpr u64 segments() const { return layers * classes; }

  /// The words for a bit at each position of one class.
  constexpr u64 plane_words() const { return layers * length / 32; }

  /// No index of this segment, or of an earlier one, is above this.
  constexpr u64 last_index(u64 number) const {
    const u64 layer = number / classes;
    return layer + 1 == layers ? chunk.stop : chunk.start + (layer + 1) * length * modulus - 1;
  }

  /// `residues` holds each class's indices modulo the wheel.
  constexpr ClassSegment segment(u64 number, const u64* residues) const {
    const u64 offset = (residues[number % classes] + modulus - chunk.start % modulus) % modulus +
                       number / classes * length * modulus;
    if (offset > chunk.stop - chunk.start) return {};
    const u64 in_chunk = (chunk.stop - chunk.start - offset) / modulus + 1;
    return {chunk.start + offset, static_cast<u32>(std::min<u64>(in_chunk, length))};
  }
};

}  // namespace warpsieve::patterns
