// Tries the odd primes p in order on 32 even numbers n at once, until each has a prime n - p.
//
// A number that none of them settles is a hard case, and is left to an exact slow path. So is one
// whose n - p lies below the bits or is 3 or 5, since no later p can then settle it either.
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "math/prime_bits.hpp"

namespace warpsieve::goldbach {

/// The primes 6k + 1 and 6k + 5 as two planes, with a bit for each k. Subtracting a prime from 32
/// even numbers of one class modulo 6 is then a shift of one plane.
inline constexpr u32 kPlaneWordWidth = 6 * 32;

struct alignas(8) PlaneWord {
  std::array<u32, 2> planes;
};

/// Four words of PrimeBits make a group of five words of the planes.
inline constexpr u32 kGroupWords = 5;

/// A search reads a margin of groups below its own.
inline constexpr u32 kMarginGroups = 7;
inline constexpr u32 kMarginWords = kMarginGroups * kGroupWords;

/// The 20 bits of one plane from four bytes of PrimeBits.
constexpr u32 plane_bits(u32 bytes, u32 plane) {
  const u32 fives =
      plane == 0
          ? (bytes & 0x03030303) | (bytes >> 1 & 0x04040404) | (bytes >> 2 & 0x08080808)
          : (bytes >> 1 & 0x02020202) | (bytes >> 2 & 0x04040404) | (bytes >> 3 & 0x18181818);
  const u32 tens = (fives & 0x001f001f) | (fives >> 3 & 0x03e003e0);
  return (tens & 0x3ff) | (tens >> 6 & 0xffc00);
}

/// Writes one group of `held`, whose margin ends at the bits' word `begin`. Beyond both ends of the
/// bits, it has no primes.
WARPSIEVE_PORTABLE void fill_group(const PrimeBits& bits, u32 begin, u32 group, PlaneWord* held) {
  const u32 first = begin + 4 * (group - kMarginGroups);
  std::array<u64, 4> words{};
  for (u32 i = 0; i < 4; ++i) words[i] = first + i < bits.size() ? bits.words[first + i] : 0;

  std::array<PlaneWord, kGroupWords + 1> own{};
  for (u32 half = 0; half < 8; ++half) {
    const auto bytes = static_cast<u32>(words[half / 2] >> half % 2 * 32);
    for (u32 plane = 0; plane < 2; ++plane) {
      const u64 placed = u64{plane_bits(bytes, plane)} << 20 * half % 32;
      own[20 * half / 32].planes[plane] |= static_cast<u32>(placed);
      own[20 * half / 32 + 1].planes[plane] |= static_cast<u32>(placed >> 32);
    }
  }
  for (u32 i = 0; i < kGroupWords; ++i) held[group * kGroupWords + i] = own[i];
}

/// The primes come in rounds, each of which reaches one word further back in the planes.
inline constexpr u32 kRounds = 32;
inline constexpr u32 kTriedPrimes = 800;  // the odd ones below kRounds·kPlaneWordWidth
static_assert(kRounds + 1 < kMarginWords);

/// A search for records needs no more than that some prime below the record settles a number. So up
/// to this many rounds are passed with no look at which one does, in code that has their shifts.
inline constexpr u32 kMostQuickRounds = 14;

constexpr u32 quick_rounds(u64 record) {
  return static_cast<u32>(std::min<u64>(record / kPlaneWordWidth, u64{kMostQuickRounds}));
}

/// For the n that are 2·c modulo 6, n - p lies `back` bits before n in one of the planes.
struct Trial {
  u16 prime_index;
  u16 plane;
  u16 back;
};

struct Trials {
  constexpr Trials() {
    u32 index = 0;
    for (u32 p = 3; p < kRounds * kPlaneWordWidth; p += 2) {
      u32 divisor = 3;
      while (divisor * divisor <= p && p % divisor != 0) divisor += 2;
      if (divisor * divisor <= p) continue;
      primes[index] = static_cast<u16>(p);
      for (u32 c = 0; c < 3; ++c) add(c, index);
      ++index;
    }
  }

  std::array<u16, kTriedPrimes> primes{};
  std::array<std::array<Trial, kTriedPrimes>, 3> of_class{};
  std::array<std::array<u16, kRounds + 1>, 3> round_starts{};

 private:
  constexpr void add(u32 c, u32 index) {
    const u32 p = primes[index];
    const u32 residue = (2 * c + 6 - p % 6) % 6;
    if (residue == 3) return;
    of_class[c][round_starts[c][kRounds]] = {static_cast<u16>(index), static_cast<u16>(residue / 4),
                                             static_cast<u16>((p + residue - 2 * c) / 6)};
    for (u32 round = p / kPlaneWordWidth + 1; round <= kRounds; ++round) ++round_starts[c][round];
  }
};

inline constexpr Trials kTrials;
static_assert(kTrials.primes.back() == kRounds * kPlaneWordWidth - 1);

/// The 32 bits from `back` before those of `later`, for up to 32.
constexpr u32 bits_before(u32 later, u32 earlier, u32 back) {
  return static_cast<u32>((u64{later} << 32 | earlier) >> (32 - back));
}

template <u32 Class, u32 Round, std::size_t Index>
inline constexpr Trial kTrialOf =
    kTrials.of_class[Class][kTrials.round_starts[Class][Round] + Index];

template <u32 Plane, u32 Back>
constexpr u32 settled_by(PlaneWord later, PlaneWord earlier) {
  return bits_before(later.planes[Plane], earlier.planes[Plane], Back);
}

template <u32 Class, u32 Round, std::size_t... Index>
constexpr u32 settled_in_round(PlaneWord later, PlaneWord earlier,
                               std::index_sequence<Index...> /*trials*/) {
  return (settled_by<kTrialOf<Class, Round, Index>.plane,
                     kTrialOf<Class, Round, Index>.back - 32 * Round>(later, earlier) |
          ...);
}

template <u32 Class, u32 Round = 0>
WARPSIEVE_PORTABLE u32 left_after_quick_rounds(const PlaneWord* at, u32 left, u32 rounds) {
  if constexpr (Round < kMostQuickRounds) {
    if (left == 0 || Round == rounds) return left;
    constexpr u32 kSize =
        kTrials.round_starts[Class][Round + 1] - kTrials.round_starts[Class][Round];
    left &= ~settled_in_round<Class, Round>(*(at - Round), *(at - Round - 1),
                                            std::make_index_sequence<kSize>());
    return left_after_quick_rounds<Class, Round + 1>(at, left, rounds);
  } else {
    return left;
  }
}

/// The search of a part of some bits. Numbers are given as their offsets from the bits' origin.
class Search {
 public:
  WARPSIEVE_PORTABLE Search(const PrimeBits& bits, Range part, const Trials& trials, u32 rounds)
      : offsets_{part.start - bits.origin(), part.stop - bits.origin()},
        trials_(trials),
        quick_rounds_(rounds) {}

  /// Takes the even numbers of the plane word at `offset`, and returns how many lie in the part.
  /// It calls `tally.add(prime index, count, first offset)` for the least primes beyond the quick
  /// rounds, and `tally.add_hard(offset)`.
  template <class Tally>
  WARPSIEVE_PORTABLE u32 run(const PlaneWord* at, u64 offset, Tally& tally) const {
    std::array<u32, 3> left{kMaxU32, kMaxU32, kMaxU32};
    u32 evens = kPlaneWordWidth / 2;
    if (!is_inside(offset)) {
      for (u32 c = 0; c < 3; ++c) left[c] = within_range(offset + u64{2} * c);
      evens = count_ones(left[0]) + count_ones(left[1]) + count_ones(left[2]);
    }
    left = {left_after_quick_rounds<0>(at, left[0], quick_rounds_),
            left_after_quick_rounds<1>(at, left[1], quick_rounds_),
            left_after_quick_rounds<2>(at, left[2], quick_rounds_)};
    if ((left[0] | left[1] | left[2]) == 0) return evens;
    for (u32 c = 0; c < 3; ++c)
      try_each(at, c, trials_.round_starts[c][quick_rounds_], left[c], offset + u64{2} * c, tally);
    return evens;
  }

  /// Whether all of the plane word at `offset` lies in the part.
  constexpr bool is_inside(u64 offset) const {
    return offset >= offsets_.start && offset + kPlaneWordWidth <= offsets_.stop;
  }

  /// Which of the numbers first, first + 6, … lie in the part.
  WARPSIEVE_PORTABLE u32 within_range(u64 first) const {
    const auto below = [first](u64 end) {
      const u64 count = end > first ? divide_up(end - first, 6U) : 0;
      return count < 32 ? (1U << count) - 1 : kMaxU32;
    };
    return below(offsets_.stop + 1) & ~below(offsets_.start);
  }

  /// Takes those of them that are `left` through their class's trials from `begin` on.
  template <class Tally>
  WARPSIEVE_PORTABLE void try_each(const PlaneWord* at, u32 c, u32 begin, u32 left, u64 first,
                                   Tally& tally) const {
    const u32 end = trials_.round_starts[c][kRounds];
    for (u32 i = begin; left != 0 && i < end; ++i) {
      const Trial trial = trials_.of_class[c][i];
      const PlaneWord* const later = at - trial.back / 32;
      const u32 settled = left & bits_before(later->planes[trial.plane],
                                             (later - 1)->planes[trial.plane], trial.back % 32);
      if (settled == 0) continue;
      tally.add(trial.prime_index, count_ones(settled), first + u64{6} * lowest_one(settled));
      left ^= settled;
    }
    for (; left != 0; left &= left - 1) tally.add_hard(first + u64{6} * lowest_one(left));
  }

 private:
  Range offsets_;
  const Trials& trials_;
  u32 quick_rounds_;
};

/// What the search of some bits has found. It starts as zeros.
struct Findings {
  /// The bits' start gives at most half as many, and the primes' own course hardly any.
  static constexpr u32 kMostHardCases = kRounds * kPlaneWordWidth;

  void add(u32 index, u64 count, u64 first) {
    counts[index] += count;
    first_complements[index] = std::max(first_complements[index], ~first);
  }

  void add_hard(u64 offset) {
    if (hard_count < kMostHardCases) hard_cases[hard_count] = offset;
    ++hard_count;
  }

  Findings& operator+=(const Findings& more) {
    for (u32 index = 0; index < kTriedPrimes; ++index)
      add(index, more.counts[index], ~more.first_complements[index]);
    for (u32 i = 0; i < more.hard_count; ++i)
      add_hard(more.hard_cases[std::min(i, kMostHardCases - 1)]);
    evens += more.evens;
    return *this;
  }

  std::array<u64, kTriedPrimes> counts;
  std::array<u64, kTriedPrimes> first_complements;  // of the offsets, so that they merge by maxima
  u64 evens;
  u32 record;  // among the first few tiles, on a GPU
  u32 hard_count;
  std::array<u64, kMostHardCases> hard_cases;
};

/// The reducer. It takes only the bare bits of all primes.
struct LeastPrimes {
  using Cell = Findings;
  static constexpr bool kNeedsOrder = true;

  /// The greatest least prime before the piece. If it is given, those up to it may be left out.
  std::optional<u64> record;

  static constexpr u64 size() { return 1; }
  void add_words(const PrimeBits& bits, u32 begin, u32 end, Findings* findings) const;
};

}  // namespace warpsieve::goldbach
