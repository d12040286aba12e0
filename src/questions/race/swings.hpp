// The reducers of a race, which find how far each tile of numbers can move the lead.
#pragma once

#include <algorithm>
#include <bit>

#include "matches/reducer.hpp"
#include "math/bits.hpp"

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

  /// Adds numbers that may lie before, after or among these.
  constexpr SwingOf& operator+=(const SwingOf& more) {
    return *this = {net + more.net, low + more.low, high + more.high};
  }

  /// Whether a lead that enters the numbers keeps its sign throughout, or stays at zero.
  constexpr bool keeps_sign_of(i64 lead) const {
    return lead + low > 0 || lead + high < 0 || low == high;
  }

  constexpr bool operator==(const SwingOf&) const = default;
  void serialize(auto& archive) { archive(net, low, high); }
};

using ShortSwing = SwingOf<int>;
using Swing = SwingOf<i64>;

/// The bits of a word that belong to each side.
struct alignas(16) SideMasks {
  u64 first = 0;
  u64 second = 0;

  /// Its bounds take the word's matches in the worst order, and so need no step for each.
  WARPSIEVE_PORTABLE ShortSwing swing_of(u64 matches) const {
    const auto gained = static_cast<int>(count_ones(matches & first));
    const auto lost = static_cast<int>(count_ones(matches & second));
    return {gained - lost, -lost, gained};
  }
};

/// First come masks with a bit for each residue. If the matches can be bits, the masks of their
/// words follow, until they repeat.
std::vector<SideMasks> make_side_table(u64 modulus, const std::array<std::vector<u64>, 2>& sides,
                                       bool has_bits);

/// Looks matches up in that table, on either processor.
struct Sides {
  Sides(u64 own_modulus, const SideMasks* own_table);

  /// What a match adds to the lead.
  constexpr int step_at(u64 n) const {
    const u64 rest = n - multiply_high(n, inverse) * modulus;  // below twice the modulus
    const u64 residue = std::min(rest, rest - modulus);
    const auto [first, second] = table[residue / 64];
    return static_cast<int>((first >> residue % 64 & 1) - (second >> residue % 64 & 1));
  }

  /// The word that starts at n has the masks at n / kWordWidth modulo the period.
  constexpr const SideMasks* word_masks() const { return table + divide_up(modulus, 64U); }

  const SideMasks* table;
  u64 inverse;
  u32 modulus;
  u32 period;
};

/// Tiles start at multiples of their number of words, which is a power of two.
struct Tiles {
  /// The most words in a tile of bits.
  static constexpr u64 kMostWords = HostReduction::kTaskWords;

  Tiles(Range own, u64 words) : range(own), shift(std::countr_zero(words)) {}

  constexpr u64 words() const { return u64{1} << shift; }
  constexpr u64 size() const { return place_of(range.stop) + 1; }

  /// The number of the range's first tile among those of all numbers.
  constexpr u64 first() const { return range.start / kWordWidth >> shift; }
  constexpr u64 place_of(u64 n) const { return (n / kWordWidth >> shift) - first(); }

  /// The words of a tile, counted from the range's first.
  constexpr Range words_at(u64 place) const {
    const u64 skipped = range.start / kWordWidth & (words() - 1);
    return {std::max(place << shift, skipped) - skipped,
            std::min(((place + 1) << shift) - skipped, words_covering(range)) - 1};
  }

  /// The numbers of a tile that lie in the range.
  constexpr Range at(u64 place) const {
    const u64 start = std::max(((first() + place) << shift) * kWordWidth, range.start);
    return first_words({start, range.stop}, words() - (start / kWordWidth & (words() - 1)));
  }

  Range range;
  int shift;
};

/// The swing of each tile, with its matches in the worst order. That is the same whether they come
/// as bits or as a list, and they need no sorting.
struct RoughSwings {
  using Cell = ShortSwing;

  Sides sides;
  Tiles tiles;

  constexpr u64 size() const { return tiles.size(); }

  WARPSIEVE_PORTABLE void add(u64 n, auto& cells) const {
    if (const int step = sides.step_at(n); step != 0)
      cells.add(tiles.place_of(n), {step, std::min(step, 0), std::max(step, 0)});
  }

  void add_words(const PrimeBits& bits, u32 begin, u32 end, ShortSwing* cells) const;
};

/// For matches that come as bits. It takes a tile's words in order, so its bounds are far closer.
struct FineSwings : RoughSwings {
  static constexpr bool kNeedsOrder = true;

  void add_words(const PrimeBits& bits, u32 begin, u32 end, ShortSwing* cells) const;
};

}  // namespace warpsieve::races
