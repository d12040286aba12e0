#pragma once

#include "math/integers.hpp"

namespace warpsieve {

/// Arithmetic modulo an odd number in Montgomery form, where x is held as x·2^64, or as x·2^128 in
/// a wide word. The tests' inner loops work on loose residues, which here are no different.
template <class Unsigned>
class MontgomeryOf {
 public:
  using Word = Unsigned;
  using Loose = Word;

  constexpr explicit MontgomeryOf(Word modulus)
      : modulus_(modulus),
        inverse_(word_inverse(static_cast<u64>(modulus))),
        one_((0 - modulus) % modulus) {}

  constexpr Word one() const { return one_; }
  constexpr Word negate(Word a) const { return subtract(0, a); }
  constexpr Word subtract(Word a, Word b) const { return a - b + (a < b ? modulus_ : 0); }
  constexpr Word add(Word a, Word b) const { return subtract(a, modulus_ - b); }

  static constexpr Word loosen(Word a) { return a; }
  static constexpr Word tighten(Word a) { return a; }

  constexpr u64 multiply(u64 a, u64 b) const requires(sizeof(Word) == sizeof(u64)) {
    const u128 product = u128{a} * b;
    return subtract(high(product), multiply_high(low(product) * inverse_, modulus_));
  }

  /// The multiple of the modulus that has the product's low half is found a word at a time.
  constexpr u128 multiply(u128 a, u128 b) const requires(sizeof(Word) == sizeof(u128)) {
    const u128 lowest = u128{low(a)} * low(b);
    const u128 cross = u128{low(a)} * high(b) + high(lowest);
    const u128 middle = u128{high(a)} * low(b) + low(cross);
    const u128 product = u128{high(a)} * high(b) + high(cross) + high(middle);

    const u64 first = low(lowest) * inverse_;
    const u128 carried = u128{first} * high(modulus_) + multiply_high(first, low(modulus_));
    const u64 second = (low(middle) - low(carried)) * inverse_;
    const u128 cleared = u128{second} * low(modulus_) + low(carried);
    return subtract(product, u128{second} * high(modulus_) + high(carried) + high(cleared));
  }

  constexpr Word multiply_add(Word a, Word b, Word c) const { return add(multiply(a, b), c); }
  constexpr Word square_add(Word a, Word c) const { return multiply_add(a, a, c); }

  constexpr Word square(Word a, bool doubles) const {
    const Word once = multiply(a, a);
    return add(once, once & mask(doubles));
  }

 private:
  // An exponent's bits cannot be predicted, so a mask takes the place of a branch.
  static constexpr Word mask(bool is_set) { return Word{0} - (is_set ? 1 : 0); }
  static constexpr u64 low(u128 value) { return static_cast<u64>(value); }
  static constexpr u64 high(u128 value) { return static_cast<u64>(value >> 64); }

  Word modulus_;
  u64 inverse_;
  Word one_;
};
using Montgomery = MontgomeryOf<u64>;

}  // namespace warpsieve
