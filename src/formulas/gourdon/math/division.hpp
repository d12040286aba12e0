// The two divisions that the leaves make by the billion. Both are exact.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "math/bits.hpp"

namespace warpsieve::gourdon {

constexpr u64 reciprocal_of(u64 prime) { return kMaxU64 / prime; }

struct Division {
  u64 quotient;
  u32 remainder;
};

/// For n below 2^63 and a prime below 2^31, where the product falls short by at most 1.
constexpr Division divide_by(u64 n, u32 prime, u64 reciprocal) {
  const u64 estimate = multiply_high(n, reciprocal);
  const u32 rest = static_cast<u32>(n) - static_cast<u32>(estimate) * prime;
  return rest >= prime ? Division{estimate + 1, rest - prime} : Division{estimate, rest};
}

/// ⌊product/prime⌋, or at least 2^44 if it is that large. The product is at most 2^78, and the
/// prime below 2^46. A product goes in two steps if its high words reach `most_narrow`, which is at
/// most 2^30.
template <class Prime>
constexpr u64 cofactor_of(u128 product, Prime prime, u64 reciprocal, u64 most_narrow) {
  const auto step = [&](u64 n) {
    const u64 estimate = multiply_high(n, reciprocal);
    const Prime rest = static_cast<Prime>(n) - static_cast<Prime>(estimate) * prime;
    return estimate + (rest >= prime ? 1 : 0);
  };
  if (product >> 32 < most_narrow) return step(static_cast<u64>(product));
  const auto head = static_cast<u64>(product >> 16);
  const u64 high = step(head);
  return std::min(high, u64{1} << 28) << 16 |
         step((head - high * prime) << 16 | static_cast<u16>(product));
}

/// Divides numbers below 2^31 by a prime. The multiplier is too large by under 2^-31 of itself.
class ShortDivider {
 public:
  WARPSIEVE_PORTABLE ShortDivider(u32 prime, u64 reciprocal)
      : shift_(highest_one(u64{prime})),
        multiplier_(static_cast<u32>(reciprocal >> (32 - shift_)) + 1) {}

  constexpr u32 operator()(u32 n) const { return multiply_high(n, multiplier_) >> shift_; }

 private:
  u32 shift_;
  u32 multiplier_;
};

/// Within one unit in the last place.
WARPSIEVE_PORTABLE float approximate_inverse(float value) {
#ifdef __CUDA_ARCH__
  float inverse;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
  return inverse;
#else
  return 1 / value;
#endif
}

/// A LeafDivider serves an interval of at most this many numbers.
inline constexpr u32 kWidestInterval = 1U << 20;

/// Up to this divisor, a LeafDivider's remainders fit 32 bits.
inline constexpr u64 kMostNarrowDivisor = 1U << 30;

/// A GPU's narrow LeafDivider also needs each m - least to be below this.
#ifdef __CUDA_ARCH__
inline constexpr u64 kNarrowSpan = 1U << 24;
#else
inline constexpr u64 kNarrowSpan = kMostNarrowDivisor;
#endif

/// Adding 1.5·2^23 rounds a float to an integer, and leaves that in its bits above these.
inline constexpr u32 kRounderBits = 0x4b40'0000;

/// Finds the last odd number up to N/m, as its index j among the odd numbers above an even `low`:
/// j = ⌊(N - (low+1)·m) / 2m⌋. It takes a single-precision estimate and one exact correction.
///
/// With T = N - (low+1)·least, the numerator is T - (low+1)·(m - least), and no term of that
/// exceeds T. Its five roundings and the three of 1/m (one of them double) thus put the estimate
/// off by at most 9·2^-24 of T/(2·least). That is under 0.29, as T/(2·least) < 2^19. The nearest
/// integer is then j or j+1, and the remainder's sign tells which. The remainder is within 1.6m
/// of zero, so its low 32 bits are enough up to kMostNarrowDivisor.
template <bool kIsWide>
class LeafDivider {
 public:
  /// N/least and every N/m lie in (low, low + kWidestInterval], 0 ≤ m - least < 2^32, and
  /// T < 2^64. Of N, only the low 64 bits are needed.
  WARPSIEVE_PORTABLE LeafDivider(u64 n, u64 low, u64 least)
      : top_(0.5F * kScale * static_cast<float>(n - (low + 1) * least)),
        slope_(-0.5F * kStep * static_cast<float>(low + 1)),
        least_estimate_(kScale * static_cast<float>(least)),
        least_(static_cast<Word>(least)),
        n_(static_cast<Word>(n)),
        odd_base_(static_cast<Word>(u64{2} * kRounderBits - (low + 1))) {}

  /// Takes the low 32 bits of m.
  WARPSIEVE_PORTABLE u32 operator()(u32 m_bits) const { return biased(m_bits) - kRounderBits; }

  /// The index plus kRounderBits, for a caller that can take those off at no cost.
  WARPSIEVE_PORTABLE u32 biased(u32 m_bits) const {
    const u32 beyond = m_bits - static_cast<u32>(least_);
    // Vectors convert signed numbers more quickly, and a narrow m is small enough.
    auto distance = static_cast<float>(static_cast<std::conditional_t<kIsWide, u32, int>>(beyond));
    if constexpr (kTakesBits) memcpy(&distance, &beyond, sizeof(distance));
    const float sum =
        (top_ + slope_ * distance) * approximate_inverse(least_estimate_ + kStep * distance) +
        0x1.8p23F;
    u32 index = 0;
    memcpy(&index, &sum, sizeof(index));

    const Word m = kIsWide ? least_ + beyond : m_bits;
    const Word remainder = n_ + (odd_base_ - 2 * index) * m;
    return index - static_cast<u32>(remainder >> (8 * sizeof(Word) - 1));
  }

 private:
  using Word = std::conditional_t<kIsWide, u64, u32>;

  // A word below 2^24 is also a float, 2^-149 times as large. A GPU takes those at full speed,
  // which saves the conversion. Both sides of the quotient are then scaled to stay within a float's
  // range.
  static constexpr bool kTakesBits = !kIsWide && kNarrowSpan == 1U << 24;
  static constexpr float kScale = kTakesBits ? 0x1p-90F : 1;
  static constexpr float kStep = kTakesBits ? 0x1p59F : 1;

  float top_;
  float slope_;
  float least_estimate_;
  Word least_;
  Word n_;
  Word odd_base_;  // less twice a rounded estimate's bits, this is minus the odd number
};

/// The same index for one divisor. Its product with the interval's width is below 2^64.
WARPSIEVE_PORTABLE u32 odd_index_of_quotient(u64 n, u64 low, u64 divisor) {
  return LeafDivider<true>(n, low, divisor)(static_cast<u32>(divisor));
}

/// Half the gap after each number of a wheel of 30, a hexadecimal digit each.
inline constexpr u32 kHalfGaps = 0x1321'2123;

/// In a wheel of 30 with a bit for each of its numbers: the last bit up to the odd number 2j + 1.
constexpr u32 wheel_bit_up_to(u32 j) {
  // This is (8j + 4)/15, with the remainder in the top of the low word. That is one too many for
  // 5, 9, 15 and 27, whose remainders are 5, 6, 0 and 3.
  constexpr u64 kFifteenth = 0x1111'1112;
  const u64 product = j * (8 * kFifteenth) + 4 * kFifteenth;
  return static_cast<u32>(product >> 32) - (0x69U >> (static_cast<u32>(product) >> 28) & 1);
}

}  // namespace warpsieve::gourdon
