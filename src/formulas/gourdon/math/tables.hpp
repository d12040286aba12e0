// The lists of the m that make leaves, on the host or on the device.
//
// A list holds only the low 32 bits of each number, in order. Its rank table says where any number
// of its slab falls in it.
#pragma once

#include <array>

#include "formulas/gourdon/math/formula.hpp"
#include "math/bits.hpp"

namespace warpsieve::gourdon {

/// 64 numbers: a bit for each odd one that is a member, and how many members come before them.
struct alignas(8) RankWord {
  u32 bits;
  u32 before;
};

inline constexpr u32 kRankWordWidth = 64;

constexpr u64 rank_words_for(u64 width) { return (width + 1) / kRankWordWidth + 1; }

struct NumberList {
  const RankWord* ranks = nullptr;
  const u32* numbers = nullptr;
  Slab slab;

  /// How many members are at most `number`, which lies in the slab or is its `after`.
  WARPSIEVE_PORTABLE u32 rank(u64 number) const {
    const u64 odd_numbers = (number - slab.after + 1) / 2;
    const RankWord word = ranks[odd_numbers / 32];
    return word.before + count_ones(word.bits & ((1U << odd_numbers % 32) - 1));
  }

  /// The same for any number.
  WARPSIEVE_PORTABLE u32 rank_of_any(u64 number) const { return rank(slab.clamp(number)); }

  /// The member at `index`, given a number that lies less than 2^32 below it.
  constexpr u64 at(u32 index, u64 below) const {
    return below + (numbers[index] - static_cast<u32>(below));
  }

  WARPSIEVE_PORTABLE u64 at(u32 index) const {
    u64 below = slab.after;
    while (slab.last - below > kMaxU32 && rank(below + kMaxU32) <= index) below += kMaxU32;
    return at(index, below);
  }
};

/// In the first slab, the bit of 1 stands for 2.
struct PrimeList : NumberList {
  void* running = nullptr;  // the rows of the RunningWeights, where a weight needs them

  /// The index of the first prime above `low` that can have leaves.
  WARPSIEVE_PORTABLE u32 first_above(u64 low) const {
    return std::max(rank_of_any(low), slab.after == 0 ? u32{kTinyPrimes} : 0);
  }
};

/// What a leaf needs to know of a square-free composite m: whether μ(m) is -1, and how many primes
/// its least factor lies above its list's floor.
using Tag = u16;

/// A tag counts no further, so a list serves only this many primes.
inline constexpr u32 kMostTagHeight = 0x7fff;

constexpr Tag make_tag(u32 height, bool is_mu_negative) {
  return static_cast<Tag>(2 * std::min(height, u32{kMostTagHeight}) + (is_mu_negative ? 1 : 0));
}

/// -μ(m) if the tag has at least this height, and otherwise 0.
constexpr int leaf_sign(u32 tag, u32 least_height) {
  return tag >= 2 * least_height ? static_cast<int>(tag % 2 * 2) - 1 : 0;
}

/// The square-free composites of a slab with no factor below a given prime. Larger primes use
/// shorter lists, so that they pass over few entries. The first list starts at 23.
struct CompositeList : NumberList {
  const Tag* tags = nullptr;
  u32 floor = 0;  // that prime's index

  /// The least height of the m that make leaves with the prime of this index.
  constexpr u32 height_for(u32 prime_index) const { return prime_index + 1 - floor; }
};

/// So many lists repay their making. Beyond z = 1.5e11, the tags need up to 11 more.
inline constexpr u32 kMostCompositeLists = 7;
inline constexpr u32 kMostFloors = kMostCompositeLists + 11;

/// For each list, the index of the least prime that its members may have as a factor.
struct ListFloors {
  u32 size = 0;
  std::array<u32, kMostFloors> indices{};

  /// The shortest list that has all leaves of the prime with this index.
  constexpr u32 list_for(u32 prime_index) const {
    u32 list = 0;
    while (list + 1 < size && indices[list + 1] <= prime_index + 1) ++list;
    return list;
  }
};

/// The lists of one slab.
struct Tables {
  NumberList primes;
  const CompositeList* composites = nullptr;
};

/// A prime that sieves the lists. Each of its multiples sums `factor_weight`.
struct TablePrime {
  u64 reciprocal;
  u32 value;
  u32 factor_weight;
};

/// A 1 in the low byte, which counts the factors, under ⌊3 log2 p⌋. p is above 2 and below 2^22.
WARPSIEVE_PORTABLE u32 factor_weight(u32 prime) {
  return (highest_one(static_cast<u64>(u128{prime} * prime * prime >> 2)) + 2) << 8 | 1;
}

/// Whether μ(m) is -1 for a square-free m with no factor below 23, given the summed weights of its
/// factors up to some limit of at least √m. One larger factor may be missing from that sum. With
/// w = ⌊log2 m⌋ and at most 8 factors, the logarithms sum to over 3w - 8 if none is missing, and
/// to under 3(w + 1 - log2 23) < 3w - 10 if one is.
WARPSIEVE_PORTABLE bool is_mu_negative(u64 m, u32 weights) {
  const bool misses_one = (weights >> 8) + 9 <= 3 * highest_one(m);
  return (weights % 2 != 0) != misses_one;
}

}  // namespace warpsieve::gourdon
