// A fold turns a piece of bits into a FoldResult, a word at a time and in any order. The same code
// can run on the host and on the device.
//   counters(range)            how many counters it needs
//   add(bits, word, counters)  counts a word, and returns what it adds to the total
// `counters` offers add(index, amount) and, if kNotesFirsts, note_first(index, bit).
// A GPU has quicker kernels for those that count residues, steps or offsets. They leave the ends
// out of the summary, and all but SumOffsets its count as well.
#pragma once

#include "math/folds/selectors.hpp"
#include "math/small_modulus.hpp"

namespace warpsieve {

/// No fold has more counters.
inline constexpr u32 kMostCounters = 1U << 20;

/// A fold with no counters and no total. Its result still has the count, and the first and last
/// prime.
struct FindEnds {
  static constexpr bool kNotesFirsts = false;

  constexpr u32 counters(Range /*range*/) const { return 0; }

  template <class Counters>
  WARPSIEVE_PORTABLE u64 add(const PrimeBits& /*bits*/, u32 /*word*/,
                             Counters& /*counters*/) const {
    return 0;
  }
};

struct CountTuplets : FindEnds {
  TupletSelector tuplets;

  template <class Counters>
  WARPSIEVE_PORTABLE u64 add(const PrimeBits& bits, u32 word, Counters& /*counters*/) const {
    return count_ones(tuplets.mask(bits, word));
  }
};

/// Sums the primes' distances from the origin of their bits, which fits 64 bits.
struct SumOffsets : FindEnds {
  template <class Counters>
  WARPSIEVE_PORTABLE u64 add(const PrimeBits& bits, u32 word, Counters& /*counters*/) const {
    const u64 primes = bits.words[word];
    return u64{word} * kWordWidth * count_ones(primes) + sum_digits(primes);
  }

 private:
  // The offsets within a word, added up a binary digit at a time.
  template <u32 Digit = 7>
  WARPSIEVE_PORTABLE static u32 sum_digits(u64 primes) {
    constexpr u64 kHaveDigit = bits_with_digit(Digit);
    const u32 sum = count_ones(primes & kHaveDigit) << Digit;
    if constexpr (Digit == 0) {
      return sum;
    } else {
      return sum + sum_digits<Digit - 1>(primes);
    }
  }

  static constexpr u64 bits_with_digit(u32 digit) {
    u64 bits = 0;
    for (u32 bit = 0; bit < 64; ++bit) bits |= u64{offset_of_bit(bit) >> digit & 1} << bit;
    return bits;
  }
};

/// Counter i belongs to the residue i % modulus. The spare ones save a division for every prime.
struct CountResidues : FindEnds {
  u32 modulus = 1;

  constexpr u32 counters(Range /*range*/) const { return modulus + kWordWidth; }

  template <class Counters>
  WARPSIEVE_PORTABLE u64 add(const PrimeBits& bits, u32 word, Counters& counters) const {
    const u32 start =
        (static_cast<u32>(bits.origin() % modulus) + word % modulus * kWordWidth) % modulus;
    for_each_one(bits.words[word], [&](u32 bit) { counters.add(start + offset_of_bit(bit), 1); });
    return 0;
  }
};

/// Counts the primes under each of a few masks, which is quicker than a step for each prime.
/// Each mask has a row of counters, so that the lanes of a warp never meet in one.
struct CountMasked : FindEnds {
  static constexpr u32 kMostMasks = 8;
  static constexpr u32 kRow = 32;

  std::array<u64, kMostMasks> masks{};

  constexpr u32 counters(Range /*range*/) const { return kMostMasks * kRow; }

  template <class Counters>
  WARPSIEVE_PORTABLE u64 add(const PrimeBits& bits, u32 word, Counters& counters) const {
    const u64 primes = bits.words[word];
    for (u32 mask = 0; mask < kMostMasks; ++mask) {
      if (masks[mask] == 0) break;
      counters.add(mask * kRow + word % kRow, count_ones(primes & masks[mask]));
    }
    return 0;
  }
};

/// A counter for each stretch that ends at a multiple of the step, from the range's first on.
struct CountSteps : FindEnds {
  u64 step = 1;

  constexpr u64 stretch_of(u64 number) const { return divide_up(number, step); }

  constexpr u32 counters(Range range) const {
    return static_cast<u32>(stretch_of(range.stop) - stretch_of(range.start) + 1);
  }

  template <class Counters>
  u64 add(const PrimeBits& bits, u32 word, Counters& counters) const {
    split(bits, word, [&](u32 counter, u64 primes) { counters.add(counter, count_ones(primes)); });
    return 0;
  }

  /// Visits the primes of a word that share a stretch, with the place of its counter.
  template <class Visit>
  void split(const PrimeBits& bits, u32 word, Visit visit) const {
    for (u64 left = bits.words[word]; left != 0;) {
      const u64 prime = bits.number_at(word, lowest_one(left));
      const u64 stretch = stretch_of(prime);
      const u64 reach = stretch * step - prime;  // right even if the product wraps
      const u32 end =
          offset_of_bit(lowest_one(left)) + 1 + static_cast<u32>(std::min(reach, u64{kWordWidth}));
      const u64 within = end >= kWordWidth ? left : left & bits_below(end);
      visit(static_cast<u32>(stretch - stretch_of(bits.range.start)), within);
      left ^= within;
    }
  }
};

/// For each of the same stretches in turn, a counter for each residue.
struct CountStepResidues : FindEnds {
  CountSteps steps;
  u32 modulus = 1;

  constexpr u32 counters(Range range) const { return steps.counters(range) * modulus; }

  template <class Counters>
  u64 add(const PrimeBits& bits, u32 word, Counters& counters) const {
    const SmallModulus residues(modulus);
    const auto start = static_cast<u32>((bits.origin() + u64{word} * kWordWidth) % modulus);
    steps.split(bits, word, [&](u32 row, u64 primes) {
      for_each_one(primes, [&](u32 bit) {
        counters.add(row * modulus + residues.reduce(start + offset_of_bit(bit)), 1);
      });
    });
    return 0;
  }
};

/// A counter for each even gap, at half its size. The last one takes all that are larger still.
struct CountGaps {
  static constexpr bool kNotesFirsts = true;
  static constexpr u32 kCounters = 2048;

  constexpr u32 counters(Range /*range*/) const { return kCounters; }

  template <class Counters>
  WARPSIEVE_PORTABLE u64 add(const PrimeBits& bits, u32 word, Counters& counters) const {
    for_each_gap(bits, word, [&](u32 bit, u32 gap) {
      const u32 index = std::min(gap / 2, kCounters - 1);
      counters.add(index, 1);
      counters.note_first(index, 64 * word + bit);
    });
    return 0;
  }
};

using Fold = std::variant<FindEnds, CountTuplets, SumOffsets, CountResidues, CountMasked,
                          CountSteps, CountStepResidues, CountGaps>;

}  // namespace warpsieve
