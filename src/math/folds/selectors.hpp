// A selector chooses some of the primes, a word at a time, on the host or on the device.
//   mask(bits, word)   the chosen primes of a word
//   kWithSuccessor     whether each is followed in the output by the next prime
// It sees no further than the end of its bits: what spans two pieces is left to BoundaryPairs.
#pragma once

#include <variant>

#include "math/prime_bits.hpp"
#include "math/small_modulus.hpp"

namespace warpsieve {

/// The offset of the first prime after a word, from the start of that word. 0 if there is none.
WARPSIEVE_PORTABLE u32 offset_of_following(const PrimeBits& bits, u32 word) {
  for (u32 next = word + 1; next < bits.size(); ++next) {
    if (const u64 primes = bits.words[next]; primes != 0) {
      return (next - word) * kWordWidth + offset_of_bit(lowest_one(primes));
    }
  }
  return 0;
}

/// Calls `visit(bit, gap)` for each prime of a word that has a successor.
template <class Visit>
WARPSIEVE_PORTABLE void for_each_gap(const PrimeBits& bits, u32 word, Visit visit) {
  const u64 primes = bits.words[word];
  if (primes == 0) return;
  const u32 following = offset_of_following(bits, word);
  u32 bit = lowest_one(primes);
  u32 offset = offset_of_bit(bit);
  for_each_one(primes & (primes - 1), [&](u32 next_bit) {
    const u32 next_offset = offset_of_bit(next_bit);
    visit(bit, next_offset - offset);
    bit = next_bit;
    offset = next_offset;
  });
  if (following != 0) visit(bit, following - offset);
}

/// The first prime of each k-tuplet; for k = 1, every prime. A tuplet's members are neighbouring
/// bits, and only twins can reach into the next byte.
struct TupletSelector {
  static constexpr bool kWithSuccessor = false;
  u32 k = 1;

  WARPSIEVE_PORTABLE u64 mask(const PrimeBits& bits, u32 word) const {
    // Byte k - 1 has the bits at which a k-tuplet can start.
    constexpr u64 kStarts = 0x02'06'04'1e'94'ff;
    const u64 primes = bits.words[word];
    const u64 next = k == 2 && word + 1 < bits.size() ? bits.words[word + 1] : 0;
    u64 starts = primes & (kStarts >> 8 * (k - 1) & 0xff) * 0x0101'0101'0101'0101;
    for (u32 member = 1; member < k; ++member) starts &= primes >> member | next << 63;
    return starts;
  }
};

/// The primes of one residue class.
struct ClassSelector {
  static constexpr bool kWithSuccessor = false;
  static constexpr u32 kMostModulus = 1U << 16;
  SmallModulus modulus;
  u32 residue = 0;

  WARPSIEVE_PORTABLE u64 mask(const PrimeBits& bits, u32 word) const {
    const u64 words_before = bits.range.start / kWordWidth;
    const u32 start =
        modulus.reduce(static_cast<u32>(words_before % modulus.value()) + word) * kWordWidth;
    u64 members = 0;
    for_each_one(bits.words[word], [&](u32 bit) {
      members |= u64{modulus.reduce(start + offset_of_bit(bit)) == residue ? 1U : 0U} << bit;
    });
    return members;
  }
};

/// Both ends of each gap of at least `least`.
struct GapSelector {
  static constexpr bool kWithSuccessor = true;
  u32 least = 0;

  WARPSIEVE_PORTABLE u64 mask(const PrimeBits& bits, u32 word) const {
    u64 starts = 0;
    for_each_gap(bits, word,
                 [&](u32 bit, u32 gap) { starts |= u64{gap >= least ? 1U : 0U} << bit; });
    return starts;
  }
};

using Selector = std::variant<TupletSelector, ClassSelector, GapSelector>;

template <class Kind>
WARPSIEVE_PORTABLE u32 numbers_selected(u64 mask) {
  return count_ones(mask) * (Kind::kWithSuccessor ? 2 : 1);
}

/// Writes the numbers for a word's mask, and returns their end.
template <class Kind>
WARPSIEVE_PORTABLE u64* write_selected(const PrimeBits& bits, u32 word, u64 mask, u64* out) {
  const u64 start = bits.origin() + u64{word} * kWordWidth;
  for_each_one(mask, [&](u32 bit) {
    *out++ = start + offset_of_bit(bit);
    if constexpr (Kind::kWithSuccessor) {
      const u64 later = bits.words[word] & ~u64{1} << bit;
      *out++ =
          start + (later != 0 ? offset_of_bit(lowest_one(later)) : offset_of_following(bits, word));
    }
  });
  return out;
}

}  // namespace warpsieve
