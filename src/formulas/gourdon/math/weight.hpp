// The formula holds for any completely multiplicative weight f, if φ(v, b) and π(v) sum f instead
// of counting, and each leaf of a product n gains the factor f(n):
//
//   π(x) = φ(x, a) + π(y) - 1 - P2,     P2 = Σ f(p) (π(x/p) - π(p - 1)),
//
//   φ(x, a) = Σ μ(n) f(n) φ(x/n, 8)  -  Σ μ(m) f(p_b m) φ(x/(p_b m), b - 1).
//
// Ours are f(n) = n^k [n], where [n] is the class of n modulo Q, or 0 if n and Q share a factor. A
// sum of f thus has a component for each class, and a product of two sums is their convolution.
#pragma once

#include <array>
#include <type_traits>

#include "math/prime_bits.hpp"
#include "math/small_modulus.hpp"
#include "math/wide_sum.hpp"

namespace warpsieve::gourdon {

inline constexpr u32 kMostPower = 2;
inline constexpr u32 kMostClasses = 100;

/// The narrow sums of the weights are bounded up to here.
inline constexpr u128 kMostWeightedX = u128{1'000'000'000} * 1'000'000'000 * 1'000'000'000;

/// A weighted leaf takes its m straight from a list. Its z is y.
inline constexpr u64 kMostWeightedY = kMaxU32;

/// The default is that of the plain count.
struct Weight {
  u32 power = 0;
  u32 modulus = 1;

  /// The one that the phases take. Modulo 2, all odd primes have the same class.
  constexpr Weight reduced() const { return {power, modulus == 2 ? 1 : modulus}; }

  bool operator==(const Weight&) const = default;
};

/// The classes of r and -r make a pair, which shares a plane of bits. With one pair or none, that
/// plane is the wheel of 30 itself.
enum class Pairs { kNone, kOne, kAny };

/// The types for one kind of weight. Places are below 2^60 and products below 2^62, and no stage
/// has 2^60 leaves. So a Part holds any sum of f over survivors, or over the products of leaves.
/// A Total holds a sum of leaves, which for squares is right only modulo 2^256.
template <u32 Power, Pairs Kind>
struct Weighting {
  static constexpr u32 kPower = Power;
  static constexpr bool kHasClasses = Kind != Pairs::kNone;
  static constexpr bool kHasPlanes = Kind == Pairs::kAny;

  /// The classes of one plane.
  static constexpr u32 kSides = kHasClasses ? 2 : 1;

  using Part = std::conditional_t<Power == 0, i64, std::conditional_t<Power == 1, i128, WideSum>>;
  using Total = std::conditional_t<Power == 0, i128, WideSum>;

  /// A sum of f over primes below 2^32.
  using Running = std::conditional_t<Power == 0, u32, std::conditional_t<Power == 1, u64, u128>>;

  /// value·n^k.
  template <class T, class Number>
  static constexpr T times_power(T value, Number n) {
    static_assert(std::is_unsigned_v<Number>);
    if constexpr (Power >= 1) value = value * n;
    if constexpr (Power == 2) value = value * n;
    return value;
  }
};

/// Calls `use.operator()<Weighting<…>>()`. The weight is reduced, and not the plain count's.
template <class Use>
auto with_weighting(const Weight& weight, Use use) {
  const auto [power, modulus] = weight;
  if (modulus == 1) {
    return power == 1 ? use.template operator()<Weighting<1, Pairs::kNone>>()
                      : use.template operator()<Weighting<2, Pairs::kNone>>();
  }
  if (power == 0) {
    return modulus == 3 || modulus == 4 || modulus == 6
               ? use.template operator()<Weighting<0, Pairs::kOne>>()
               : use.template operator()<Weighting<0, Pairs::kAny>>();
  }
  return power == 1 ? use.template operator()<Weighting<1, Pairs::kAny>>()
                    : use.template operator()<Weighting<2, Pairs::kAny>>();
}

/// Its types hold the sums of any weight.
using AnyWeighting = Weighting<kMostPower, Pairs::kAny>;

inline constexpr u32 kNoClass = 0xff;

/// The residues that are coprime to the modulus, numbered as 1, -1, r, -r and so on.
struct Classes {
  u32 size = 1;
  SmallModulus modulus;
  const u16* residues = nullptr;
  const u8* quotients = nullptr;  // for each residue b and class a, the class of a/b

  constexpr u32 residue_of(u64 n) const {
    return n <= kMaxU32 ? modulus.reduce(static_cast<u32>(n)) : modulus.reduce(n);
  }

  /// kNoClass if the residue has none.
  constexpr u32 quotient(u32 dividend, u32 residue) const {
    return quotients[residue * size + dividend];
  }
  constexpr u32 planes() const { return (size + 1) / 2; }
  constexpr bool has_class(u64 n) const { return quotient(0, residue_of(n)) != kNoClass; }

  /// One component of a product, whose factors give theirs by class.
  template <class W, class First, class Second>
  constexpr typename W::Total convolve(u32 target, First first, Second second) const {
    using Total = typename W::Total;
    if constexpr (!W::kHasClasses) return resized<Total>(first(0)) * resized<Total>(second(0));
    Total sum{};
    for (u32 own = 0; own < (W::kHasPlanes ? size : 2); ++own) {
      const auto factor = first(own);
      if (W::kHasPlanes && factor == decltype(factor){}) continue;
      const u32 other = W::kHasPlanes ? quotient(target, residues[own]) : target ^ own;
      sum += resized<Total>(factor) * resized<Total>(second(other));
    }
    return sum;
  }
};

/// The wheel of 30 and the modulus together. In each turn, each plane has the same number of bits.
/// Numbers go by their index among the odd ones, from the start of a turn on.
struct ClassWheel {
  static constexpr u32 kNoSpot = 0xffff;

  u32 odd_numbers = kByteWidth / 2;  // of a turn, and fewer than 2^11
  u32 bits = 8;                      // 2, 4, 8 or 16
  const u8* through = nullptr;       // for each number and plane, that plane's bits up to it
  const u16* spots = nullptr;        // for each number, 16 times its class, plus its bit
  const u16* offsets = nullptr;      // for each plane, the numbers of its bits, with room for 16
  const u32* masks = nullptr;        // for each plane, the bits of a word that have the odd class
  u32 first_mask = 0;
  u32 reciprocal = kMaxU32 / odd_numbers + 1;
  u32 word_span = 32 / bits * odd_numbers;

  /// For an index below 2^21.
  constexpr u32 turn_of(u32 j) const { return multiply_high(j, reciprocal); }
  constexpr u32 width() const { return 2 * odd_numbers; }
};

/// How many numbers are coprime to the tiny primes, and the sums of these and of their squares.
struct alignas(16) CoprimeSums {
  u32 count;
  u32 first;
  u64 second;
};

/// All that follows from the modulus, on the host or on the device.
struct WeightTables {
  Classes classes;
  ClassWheel wheel;

  /// The product of the primes up to 13 that do not divide the modulus, and the sums up to each
  /// number as far as that.
  u32 period = 1;
  const CoprimeSums* coprimes = nullptr;
  /// For each class r, the least multiple of the period that is -r modulo the modulus.
  const u32* shifts = nullptr;
};

}  // namespace warpsieve::gourdon
