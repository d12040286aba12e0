// Listing the roots of primes too large to visit. This header needs no CUDA.
//
// The first primes of a wheel may leave just one class, modulo a step. So a root is listed as an
// offset: the number of steps from the chunk's first index in that class.
#pragma once

#include "kernels/sieve/list_hits.hpp"
#include "math/patterns/root_filter.hpp"
#include "math/small_modulus.hpp"

namespace warpsieve::gpu {

/// Longer patterns have so few survivors that tests are quicker.
inline constexpr u32 kMostListedMembers = 2;
inline constexpr u64 kMostListedOffsets = u64{1} << 33;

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
  bool has_wide_primes = false;

  const patterns::RootFilter* filter = nullptr;
  std::array<const u16*, 3> inverses{};          // modulo the filter's periods
  patterns::RootFilter::DigitWeights weights{};  // of the first member

  SmallModulus turn;
  const u16* class_of_step = nullptr;  // for each step of a turn
  u32 first_step = 0;                  // that of offset 0
  u32 classes = 0;
  u32 length = 0;  // of a segment
};

/// Writes the inverse of each residue that has one.
void fill_inverses(u32 modulus, u16* inverses, const DeviceLimits& limits, StreamHandle stream);

/// The most segments that list_roots() takes on a device.
u32 most_root_segments(const DeviceLimits& limits);

/// As list_hits(). The primes lie above kMostListedStride.
void list_roots(const RootListing& listing, const LargePrimes& primes, const Hits& hits,
                const DeviceLimits& limits, StreamHandle stream);

}  // namespace warpsieve::gpu
