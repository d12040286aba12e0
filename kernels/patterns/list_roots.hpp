// Listing the roots of primes too large to visit. This header needs no CUDA.
//
// The first primes of a wheel may leave just one class, modulo a step. So a root is listed as an
// offset: the number of steps from the chunk's first index in that class.
//
// The near primes are stored, and are gone through for each chunk. Most far primes would miss a
// chunk. So they are made afresh for a whole sweep of chunks, and only their roots are kept.
#pragma once

#include "kernels/sieve/list_hits.hpp"
#include "math/patterns/root_filter.hpp"
#include "math/prime_bits.hpp"
#include "math/small_modulus.hpp"

namespace warpsieve::gpu {

/// Longer patterns have so few survivors that tests are quicker.
inline constexpr u32 kMostListedMembers = 2;
inline constexpr u64 kMostListedOffsets = u64{1} << 33;

/// A prime has fewer roots than this among the offsets that are listed at once.
inline constexpr u64 kMostListedRoots = 1U << 20;

/// Tables bound these: a member's growth with each step, and the steps in a turn of the wheel.
inline constexpr u32 kMostListedStride = 1U << 15;
inline constexpr u32 kLeastListedTurn = 8;
inline constexpr u32 kMostListedTurn = 8192;

/// A member as a function of the offset.
struct ListedMember {
  u64 first = 0;  // the low word
  float rounded_first = 0;
  SmallModulus stride;
  const u16* inverses = nullptr;  // modulo the stride
  u32 stride_twos = 0;
  u64 odd_inverse = 0;  // of the stride without its twos, modulo 2^64
  patterns::RootFilter::Residues negated_roots{};
};

struct RootListing {
  std::array<ListedMember, kMostListedMembers> members;
  u32 size = 0;
  u64 offsets = 0;

  const patterns::RootFilter* filter = nullptr;
  std::array<const u16*, 3> inverses{};          // modulo the filter's periods
  patterns::RootFilter::DigitWeights weights{};  // of the first member

  SmallModulus turn;
  const u16* class_of_step = nullptr;  // for each step of a turn
  u32 first_step = 0;                  // that of offset 0
  u32 classes = 0;
  u32 length = 0;  // of a segment
};

/// The far roots of a sweep. A list holds the low words of 2^shift neighbouring offsets.
struct FarRoots {
  static constexpr u32 kMostLists = 256;

  Hits hits;
  u32 shift = 0;         // at most 32
  u32 longest_list = 0;  // in quads, once they are all listed
};

/// Writes the inverse of each residue that has one.
void fill_inverses(u32 modulus, u16* inverses, const DeviceLimits& limits, StreamHandle stream);

/// The most segments that list_roots() takes on a device.
u32 most_root_segments(const DeviceLimits& limits);

/// As list_hits(). The primes lie above kMostListedStride.
void list_roots(const RootListing& listing, const LargePrimes& primes, const Hits& hits,
                const DeviceLimits& limits, StreamHandle stream);

/// Appends the roots of some far primes in a sweep, and adds the number of those to `*count`.
void list_far_roots(const RootListing& sweep, const PrimeBits& primes, const FarRoots& far,
                    u64* count, const DeviceLimits& limits, StreamHandle stream);

/// Appends the far roots of a chunk to its hits. The chunk starts at this offset of the sweep.
void take_far_roots(const RootListing& chunk, u64 first_offset, const FarRoots& far,
                    const Hits& hits, const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
