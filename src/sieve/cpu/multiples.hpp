// Where a large prime p divides the numbers s·(a + t) + f, for offsets t from 0 on. The stride s
// and f < s share no factor.
//
// Let v < s be f/p modulo s. The multiples are then p·(s·u + v), and lie at t = p·u + m - a, where
// m = (p·v - f)/s is below p. In a progression of primes whose modulus s divides, v is constant and
// m grows evenly. So each prime needs only one division, of a.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "math/cofactor_filter.hpp"
#include "math/patterns/member.hpp"

namespace warpsieve::cpu {

/// A prime, and the offset of one of its multiples.
struct PrimeCursor {
  u64 offset;
  u64 prime;
};

/// Finds first multiples in vectors of doubles, for primes below 2^45 and an a below 2^90.
struct OffsetFinder {
  static constexpr u32 kGroup = 64;

  /// Writes a cursor for each position whose prime has a multiple below `end`, and returns their
  /// end. It reads whole groups of positions, and is quick only where products and sums are fused.
  [[gnu::always_inline]] PrimeCursor* find(std::span<const u16> positions, u64 end,
                                           PrimeCursor* out) const {
    for (std::size_t first = 0; first < positions.size(); first += kGroup) {
      std::array<u64, kGroup> primes;
      std::array<u64, kGroup> offsets;
      u64 hits = 0;
      for (u64 i = 0; i < kGroup; ++i) {
        // Only the two quotients are rounded, and they need not be exact. The first leaves less
        // than 2^47 in size, and the second less than p.
        const double position = positions.data()[first + i];
        const double p = std::fma(position, prime_step, first_prime);
        const double m = std::fma(position, m_step, first_m);
        const double reciprocal = 1 / p;
        const double near = std::fma(whole(a_high * reciprocal), p, -a_high) + (m - a_low);
        const u64 nearest = integer(std::fma(-whole(near * reciprocal), p, near));
        primes[i] = integer(p);
        offsets[i] = nearest + (primes[i] & (0 - (nearest >> 63)));
        hits |= (offsets[i] - end) >> 63 << i;
      }
      hits &= kMaxU64 >> (kGroup - std::min<u64>(positions.size() - first, kGroup));
      for_each_one(hits, [&](u32 i) { *out++ = {offsets[i], primes[i]}; });
    }
    return out;
  }

  double first_prime;
  double prime_step;
  double first_m;
  double m_step;
  double a_high;  // from bit 45 on
  double a_low;

 private:
  // Adding this leaves no bits for a fraction.
  static constexpr double kShifter = 0x1.8p52;

  static double whole(double x) { return x + kShifter - kShifter; }

  // Modulo 2^64, for a whole number below 2^51 in size.
  static u64 integer(double x) { return same_bits<u64>(x + kShifter) - same_bits<u64>(kShifter); }
};

/// Tells which multiples of a prime have a cofactor s·u + v with no prime factor up to 47.
///
/// A small prime divides that cofactor if it divides 2·(u + v/s - 1/2) + 1. So the filter of odd
/// numbers serves any stride, once u is shifted.
class StrideFilter {
 public:
  /// The stride is even, and below 2^16.
  explicit StrideFilter(u32 stride) : stride_(stride), filter_(counted_primes(stride)) {
    for_each_one(counted_primes(stride), [&](u32 prime) { period_ *= prime; });
    const u32 periods = stride - modular_inverse(static_cast<u32>(period_ % stride), stride);
    inverse_ = static_cast<u64>((u128{periods} * period_ + 1) / stride);
  }

  /// The share of the multiples that pass.
  static double passing_share(u32 stride) {
    double share = 1;
    for_each_one(counted_primes(stride), [&](u32 prime) { share *= 1 - 1.0 / prime; });
    return share;
  }

  u32 stride() const { return stride_; }
  u64 period() const { return period_; }

  /// v/s - 1/2, modulo the period.
  u64 shift_for(u32 v) const {
    const auto doubled = static_cast<u64>((u128{v} * 2 * inverse_ + period_ - 1) % period_);
    return (doubled + doubled % 2 * period_) / 2;
  }

  /// Bit j is set if the j-th multiple from the place passes.
  u32 passing(CofactorFilter::Place place) const { return filter_.passing(place); }

 private:
  // Bit p is set for each odd prime up to 47 that does not divide the stride.
  static constexpr u64 counted_primes(u32 stride) {
    u64 primes = 0;
    for (const u32 prime : {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47})
      primes |= stride % prime != 0 ? u64{1} << prime : 0;
    return primes;
  }

  u32 stride_;
  CofactorFilter filter_;
  u64 period_ = 1;  // below 2^59
  u64 inverse_;     // of the stride, modulo the period
};

/// One member's multiples of the primes first_prime + modulus·position, which lie below 2^45.
class Multiples {
 public:
  /// The member's stride is the filter's, and divides the modulus. Its first value is below 2^90.
  Multiples(patterns::Member member, const StrideFilter& filter, u64 first_prime, u32 modulus)
      : a_(member.first / filter.stride()),
        period_(filter.period()),
        first_prime_(first_prime),
        prime_step_(modulus) {
    const u32 stride = filter.stride();
    const auto f = static_cast<u32>(member.first % stride);
    const u32 v = f * modular_inverse(static_cast<u32>(first_prime % stride), stride) % stride;
    first_m_ = (first_prime * v - f) / stride;
    m_step_ = modulus / stride * v;
    shift_ = filter.shift_for(v);
  }

  u64 prime_at(u64 position) const { return first_prime_ + prime_step_ * position; }

  struct First {
    u64 offset;
    CofactorFilter::Place place;
  };

  First first_at(u64 position) const {
    const u64 prime = prime_at(position);
    const u64 m = m_at(position);
    const u128 quotient = a_ <= kMaxU64 ? u128{static_cast<u64>(a_) / prime} : a_ / prime;
    const u64 remainder = static_cast<u64>(a_) - static_cast<u64>(quotient) * prime;
    const u64 carry = remainder > m ? 1 : 0;
    const u64 u = static_cast<u64>(quotient >> 62 == 0 ? quotient : quotient % period_) + carry;
    return {m + carry * prime - remainder, CofactorFilter::Place(2 * (u + shift_) + 1)};
  }

  /// Its positions count from this one.
  OffsetFinder finder_from(u64 position) const {
    constexpr u64 kHighUnit = u64{1} << 45;
    return {static_cast<double>(prime_at(position)),
            static_cast<double>(prime_step_),
            static_cast<double>(m_at(position)),
            static_cast<double>(m_step_),
            static_cast<double>(static_cast<u64>(a_ / kHighUnit)) * kHighUnit,
            static_cast<double>(static_cast<u64>(a_ % kHighUnit))};
  }

 private:
  u64 m_at(u64 position) const { return first_m_ + m_step_ * position; }

  u128 a_;
  u64 period_;
  u64 first_prime_;
  u32 prime_step_;
  u64 first_m_;
  u32 m_step_;
  u64 shift_;
};

}  // namespace warpsieve::cpu
