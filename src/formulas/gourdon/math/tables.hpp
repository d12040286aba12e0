// The lists of the m that make leaves, on the host or on the device.
//
// A list holds only the low 32 bits of each number, in order. Its rank table says where any number
// falls in it.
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

constexpr u64 rank_words_for(u64 limit) { return (limit + 1) / kRankWordWidth + 1; }

struct NumberList {
  const RankWord* ranks = nullptr;
  const u32* numbers = nullptr;

  /// How many members are at most `number`.
  WARPSIEVE_PORTABLE u32 rank(u64 number) const {
    const u64 odd_numbers = (number + 1) / 2;
    const RankWord word = ranks[odd_numbers / 32];
    return word.before + count_ones(word.bits & ((1U << odd_numbers % 32) - 1));
  }

  /// The member at `index`, given a number that lies less than 2^32 below it.
  constexpr u64 at(u32 index, u64 below) const {
    return below + (numbers[index] - static_cast<u32>(below));
  }
};

/// What a leaf needs to know of a square-free composite m: the index of its least prime factor,
/// and whether μ(m) is -1.
using Tag = u16;

constexpr Tag make_tag(u32 least_index, bool is_mu_negative) {
  return static_cast<Tag>(2 * least_index + (is_mu_negative ? 1 : 0));
}

/// -μ(m) if all of m's factors lie above the prime with this index, and otherwise 0.
constexpr int leaf_sign(u32 tag, u32 prime_index) {
  return tag > 2 * prime_index + 1 ? static_cast<int>(tag % 2 * 2) - 1 : 0;
}

/// The square-free composites up to z with no factor below a given prime. Larger primes use
/// shorter lists, so that they pass over few entries. The first list starts at 23.
struct CompositeList : NumberList {
  const Tag* tags = nullptr;
};

inline constexpr u32 kMostCompositeLists = 7;

/// For each list, the index of the least prime that its members may have as a factor.
struct ListFloors {
  u32 size = 0;
  std::array<u32, kMostCompositeLists> indices{};

  /// The shortest list that has all leaves of the prime with this index.
  constexpr u32 list_for(u32 prime_index) const {
    u32 list = 0;
    while (list + 1 < size && indices[list + 1] <= prime_index + 1) ++list;
    return list;
  }
};

/// In the primes' rank table, the bit of 1 stands for 2.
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

/// A 1 in the low byte, which counts the factors, under ⌊3 log2 p⌋. p is below 2^21.
WARPSIEVE_PORTABLE u32 factor_weight(u32 prime) {
  return highest_one(u64{prime} * prime * prime) << 8 | 1;
}

/// Whether μ(m) is -1 for a square-free m with no factor below 23, given the summed weights of its
/// factors up to some limit of at least √m. One larger factor may be missing from that sum. With
/// w = ⌊log2 m⌋ and at most 7 factors, the logarithms sum to over 3w - 7 if none is missing, and
/// to under 3(w + 1 - log2 23) < 3w - 10 if one is.
WARPSIEVE_PORTABLE bool is_mu_negative(u64 m, u32 weights) {
  const bool misses_one = (weights >> 8) + 9 <= 3 * highest_one(m);
  return (weights % 2 != 0) != misses_one;
}

}  // namespace warpsieve::gourdon
