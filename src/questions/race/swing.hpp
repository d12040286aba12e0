// The lead in a race is the first class's count of primes less the second's.
#pragma once

#include <algorithm>

#include "math/bits.hpp"
#include "math/prime_bits.hpp"

namespace warpsieve::races {

/// What some neighbouring numbers do to the lead. It changes by `net`, and on the way by no less
/// than `low` and no more than `high`.
template <class Integer>
struct SwingOf {
  Integer net = 0;
  Integer low = 0;
  Integer high = 0;

  template <class Other>
  constexpr void append(const SwingOf<Other>& later) {
    low = std::min<Integer>(low, net + later.low);
    high = std::max<Integer>(high, net + later.high);
    net += later.net;
  }

  /// Whether a lead that enters the numbers keeps its sign throughout.
  constexpr bool keeps_sign_of(i64 lead) const { return lead + low > 0 || lead + high < 0; }

  void serialize(auto& archive) { archive(net, low, high); }
};

using ShortSwing = SwingOf<int>;
using Swing = SwingOf<i64>;

/// The bits of a word that lie in each class.
struct alignas(16) ClassMask {
  u64 first = 0;
  u64 second = 0;

  /// Its bounds take the word's primes in the worst order, and so need no step for each.
  WARPSIEVE_PORTABLE ShortSwing swing_of(u64 primes) const {
    const auto gained = static_cast<int>(count_ones(primes & first));
    const auto lost = static_cast<int>(count_ones(primes & second));
    return {gained - lost, -lost, gained};
  }
};

/// The masks repeat: word w of all numbers has the one at w modulo `period`.
struct ClassMasks {
  const ClassMask* masks = nullptr;
  u32 period = 1;
};

/// Tiles start at multiples of their number of words. These are the words of the bits' i-th tile.
constexpr Range tile_of(const PrimeBits& bits, u64 tile_words, u64 index) {
  const u64 skipped = bits.range.start / kWordWidth % tile_words;
  return {std::max(index * tile_words, skipped) - skipped,
          std::min<u64>((index + 1) * tile_words - skipped, bits.size()) - 1};
}

constexpr u64 tile_count(Range range, u64 tile_words) {
  return range.stop / kWordWidth / tile_words - range.start / kWordWidth / tile_words + 1;
}

}  // namespace warpsieve::races
