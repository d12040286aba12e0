// Masking, counting and listing the bits of a chunk on the device. This header needs no CUDA.
#pragma once

#include "kernels/runtime/device.hpp"
#include "kernels/runtime/stream.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve {

/// Turns the bits of all primes into those of the first primes of the k-tuplets in a class. A
/// tuplet's members are neighbouring bits, and only twins can reach into the next byte.
struct MatchMask {
  u32 k = 1;
  /// Word w of all numbers has the mask at w modulo the period.
  const u64* classes = nullptr;
  u32 period = 1;
  /// The primes just past the bits' range: in their last word, and in the next.
  std::array<u64, 2> beyond{};

  constexpr u32 phase_of(const PrimeBits& bits, u32 word) const {
    return (bits.range.start / kWordWidth + word) % period;
  }

  /// Only the lowest bit of the next word counts.
  constexpr u64 of(const PrimeBits& bits, u32 word, u32 phase, u64 next) const {
    // Byte k - 1 has the bits at which a k-tuplet can start.
    constexpr u64 kStarts = 0x02'06'04'1e'94'ff;
    const bool is_last = word + 1 == bits.size();
    const u64 primes = bits.words[word] | (is_last ? beyond[0] : 0);
    u64 starts =
        bits.words[word] & classes[phase] & (kStarts >> 8 * (k - 1) & 0xff) * 0x0101'0101'0101'0101;
    for (u32 member = 1; member < k; ++member)
      starts &= primes >> member | (is_last ? beyond[1] : next) << 63;
    return starts;
  }
};

namespace gpu {

/// Bits are masked, counted and listed in slices of this many words.
inline constexpr u32 kSliceWords = 256;

/// Masks the bits where they lie. `scratch` has a byte for each slice.
void mask_bits(const PrimeBits& bits, const MatchMask& mask, u8* scratch, StreamHandle stream);

/// Leaves in `starts[i]` how many bits are set before slice i, and the total after the last.
void count_slices(const PrimeBits& bits, u32* starts, const DeviceLimits& limits,
                  StreamHandle stream);

/// Writes the numbers of the slices from `begin` up to `end`.
void write_slices(const PrimeBits& bits, const u32* starts, u32 begin, u32 end, u64* numbers,
                  StreamHandle stream);

/// Writes the first and the last of the numbers, unless there is none.
void find_ends(const PrimeBits& bits, Range* ends, const DeviceLimits& limits, StreamHandle stream);

}  // namespace gpu
}  // namespace warpsieve
