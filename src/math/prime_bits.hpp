// The one form in which every engine gives its primes.
#pragma once

#include <array>
#include <span>

#include "math/bits.hpp"
#include "math/range.hpp"

namespace warpsieve {

/// A byte stands for 30 numbers, with a bit for each of the residues 1, 7, 11, 13, 17, 19, 23, 29.
inline constexpr u32 kByteWidth = 30;
inline constexpr u32 kWordWidth = 8 * kByteWidth;

/// 2, 3 and 5 have no bit. Code that reads bits must add those that its range contains.
inline constexpr std::array<u64, 3> kPrimesWithoutBits{2, 3, 5};

constexpr u64 count_primes_without_bits(Range range) {
  u64 count = 0;
  for (const u64 prime : kPrimesWithoutBits) count += range.contains(prime) ? 1 : 0;
  return count;
}

/// How far a bit's number lies from the start of its word.
constexpr u32 offset_of_bit(u32 bit) {
  constexpr u32 kHalfResidues = 0xeb98'6530;  // a hexadecimal digit each
  return bit / 8 * kByteWidth + 2 * (kHalfResidues >> bit % 8 * 4 & 0xf) + 1;
}

/// The first bit of a word whose offset is at least `offset`, which is at most kWordWidth.
constexpr u32 first_bit_from(u32 offset) {
  constexpr u64 kBitsBelow = 0x777'6654'4322'1110;  // a hexadecimal digit for each half residue
  return offset / kByteWidth * 8 +
         static_cast<u32>(kBitsBelow >> offset % kByteWidth / 2 * 4 & 0xf);
}

/// A word with the bit for an offset, or with none if 2, 3 or 5 divides that.
constexpr u64 bit_of_offset(u32 offset) {
  const u32 bit = first_bit_from(offset);
  return offset_of_bit(bit) == offset ? u64{1} << bit : 0;
}

/// The bits of a word whose offsets are below `offset`.
constexpr u64 bits_below(u32 offset) {
  const u32 bit = first_bit_from(offset);
  return bit == 64 ? kMaxU64 : (u64{1} << bit) - 1;
}

constexpr u64 words_covering(Range range) {
  return range.stop / kWordWidth - range.start / kWordWidth + 1;
}

/// The primes of a range, in order, on the host or on the device. Words start at multiples of
/// kWordWidth, and bits outside the range are zero. There are fewer than 2^32 bits.
struct PrimeBits {
  Range range;
  const u64* words = nullptr;

  constexpr u64 origin() const { return round_down(range.start, kWordWidth); }
  constexpr u32 size() const { return static_cast<u32>(words_covering(range)); }

  constexpr u64 number_at(u32 word, u32 bit) const {
    return origin() + u64{word} * kWordWidth + offset_of_bit(bit);
  }
  constexpr u64 number_at(u32 bit) const { return number_at(bit / 64, bit % 64); }

  /// The same primes within `part`, which is cut at the edges of words.
  constexpr PrimeBits within(Range part) const {
    return {part, words + (part.start - origin()) / kWordWidth};
  }
};

/// The offset of the first prime after a word, from the start of that word. 0 if there is none.
WARPSIEVE_PORTABLE u64 offset_of_following(const PrimeBits& bits, u32 word) {
  for (u32 next = word + 1; next < bits.size(); ++next) {
    if (const u64 primes = bits.words[next]; primes != 0)
      return u64{next - word} * kWordWidth + offset_of_bit(lowest_one(primes));
  }
  return 0;
}

/// Calls `visit(bit, gap)` for each prime of a word that has a successor.
template <class Visit>
WARPSIEVE_PORTABLE void for_each_gap(const PrimeBits& bits, u32 word, Visit visit) {
  const u64 primes = bits.words[word];
  if (primes == 0) return;
  const u64 following = offset_of_following(bits, word);
  u32 bit = lowest_one(primes);
  u32 offset = offset_of_bit(bit);
  for_each_one(primes & (primes - 1), [&](u32 next_bit) {
    const u32 next_offset = offset_of_bit(next_bit);
    visit(bit, u64{next_offset - offset});
    bit = next_bit;
    offset = next_offset;
  });
  if (following != 0) visit(bit, following - offset);
}

/// Clears the bits that lie outside the range, in the words that cover it.
inline void clear_outside(Range range, u64* words) {
  words[0] &= ~bits_below(range.start % kWordWidth);
  words[words_covering(range) - 1] &= bits_below(range.stop % kWordWidth + 1);
}

/// The longest prefix of `range` that at most `words` words cover.
constexpr Range first_words(Range range, u64 words) {
  return range.first(words * kWordWidth - range.start % kWordWidth);
}

/// Up to `count` words of the bits, from word `first` on, which must be one of theirs.
constexpr PrimeBits words_of(const PrimeBits& bits, u64 first, u64 count) {
  const u64 start = std::max(bits.origin() + first * kWordWidth, bits.range.start);
  return bits.within(first_words({start, bits.range.stop}, count));
}

/// Cuts `head`, a prefix of `whole`, back to the end of a word, unless it is all of `whole`.
/// A head within one word grows to that word's end instead.
constexpr Range cut_at_word(Range head, Range whole) {
  if (head.stop == whole.stop) return head;
  const u64 words = (head.stop + 1) / kWordWidth - head.start / kWordWidth;
  return first_words(whole, std::max<u64>(words, 1));
}

}  // namespace warpsieve
