#pragma once

#include <array>

#include "math/bits.hpp"

namespace warpsieve {

/// As Montgomery, in `Size` limbs of 29 bits, which suits a GPU. A column of products then fits 64
/// bits, so no carry is handled within it. A loose residue may be up to three times the modulus, so
/// a product needs no final subtraction.
template <u32 Size>
class LooseMontgomery {
 public:
  using Word = u128;
  using Loose = std::array<u32, Size>;

  /// The most that a modulus may have. The four spare ones keep each product below twice it.
  static constexpr u32 kModulusBits = 29 * Size - 4;

  WARPSIEVE_PORTABLE explicit LooseMontgomery(u128 modulus)
      : modulus_(modulus),
        limbs_(loosen(modulus)),
        negated_inverse_(0 - word_inverse(static_cast<u32>(modulus))),
        one_(u128{1} << highest_one(modulus)) {
    for (u32 bit = highest_one(modulus); bit < kBits * Size; ++bit) one_ = add(one_, one_);
  }

  constexpr u128 one() const { return one_; }
  constexpr u128 negate(u128 a) const { return subtract(0, a); }
  constexpr u128 subtract(u128 a, u128 b) const { return a - b + (a < b ? modulus_ : 0); }
  constexpr u128 add(u128 a, u128 b) const { return subtract(a, modulus_ - b); }

  static constexpr Loose loosen(u128 a) {
    Loose limbs{};
    for (u32 i = 0; i < Size; ++i) limbs[i] = static_cast<u32>(a >> i * kBits) & kMask;
    return limbs;
  }

  constexpr u128 tighten(const Loose& a) const {
    u128 low = 0;
    for (u32 i = 0; i + 1 < Size; ++i) low += u128{a[i]} << i * kBits;
    // With five limbs, a loose residue can pass 2^128.
    u128 value = low + (u128{a.back()} << kTopShift);
    u32 excess = 0;
    if constexpr (kTopShift + 32 > 128)
      excess = (a.back() >> (128 - kTopShift)) + (value < low ? 1 : 0);
    for (; excess != 0 || value >= modulus_; value -= modulus_) excess -= value < modulus_ ? 1 : 0;
    return value;
  }

  constexpr Loose multiply(const Loose& a, const Loose& b) const {
    return reduce([&](u64& column, u32 i, u32 j) { column += u64{a[i]} * b[j]; });
  }

  /// a·b + c, where c has just been loosened.
  constexpr Loose multiply_add(const Loose& a, const Loose& b, const Loose& c) const {
    return sum(multiply(a, b), c);
  }

  constexpr Loose square_add(const Loose& a, const Loose& c) const {
    return sum(square(a, false), c);
  }

  /// a², or 2·a² for an `a` that no sum has gone into.
  constexpr Loose square(const Loose& a, bool doubles) const {
    const u32 shift = doubles ? 1 : 0;
    return reduce([&](u64& column, u32 i, u32 j) {
      if (i <= j) column += u64{a[i]} * (a[j] << (shift + (i < j ? 1 : 0)));
    });
  }

 private:
  static constexpr u32 kBits = 29;
  static constexpr u32 kMask = (1U << kBits) - 1;
  static constexpr u32 kTopShift = (Size - 1) * kBits;

  static constexpr Loose sum(Loose a, const Loose& b) {
    for (u32 i = 0; i < Size; ++i) a[i] += b[i];
    return a;
  }

  // Each low column chooses the multiple of the modulus that clears it.
  template <class AddProduct>
  constexpr Loose reduce(AddProduct add_term) const {
    Loose factors{};
    Loose result{};
    u64 column = 0;
    for (u32 place = 0; place + 1 < 2 * Size; ++place, column >>= kBits) {
      for (u32 i = 0; i < Size; ++i) {
        if (i > place || place - i >= Size) continue;
        add_term(column, i, place - i);
        if (i != place) column += u64{factors[i]} * limbs_[place - i];
      }
      if (place < Size) {
        factors[place] = static_cast<u32>(column) * negated_inverse_ & kMask;
        column += u64{factors[place]} * limbs_[0];
      } else {
        result[place - Size] = static_cast<u32>(column) & kMask;
      }
    }
    result.back() = static_cast<u32>(column);
    return result;
  }

  u128 modulus_;
  Loose limbs_;
  u32 negated_inverse_;
  u128 one_;
};

}  // namespace warpsieve
