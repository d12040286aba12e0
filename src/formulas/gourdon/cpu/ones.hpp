// How the plain count's loops count bits. These are for a compiler to turn into vector
// instructions, and loops_arm.cpp has its own.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "math/bits.hpp"

namespace warpsieve::gourdon {

/// The ones up to a place: those up to the end of its word, less those that come later in it.
template <class Word>
struct Rank {
  u32 count() const { return through - count_ones(later); }

  u32 through;
  Word later;
};

inline constexpr u32 kLineWords = 8;

/// A total of the ones in some lines of words, which lie within one segment.
class PlainOnes {
 public:
  void add(const u64* line) {
#pragma omp simd
    for (u64 i = 0; i < kLineWords; ++i) totals_[i] += std::popcount(line[i]);
  }

  /// Clears the line's bits that the mask lacks, and adds the rest.
  void mask_and_add(u64* line, const u8* mask) {
#pragma omp simd
    for (u64 i = 0; i < kLineWords; ++i) {
      u64 word = 0;
      std::memcpy(&word, mask + 8 * i, sizeof(word));
      totals_[i] += std::popcount(line[i] &= word);
    }
  }

  u32 total() const {
    u32 sum = 0;
    for (const u64 own : totals_) sum += own;
    return sum;
  }

  /// The total with the words of a line that follow its `word`.
  u32 total_with(const u64* line, u32 word) const {
    u64 sum = 0;
#pragma omp simd reduction(+ : sum)
    for (u64 i = 0; i < kLineWords; ++i) sum += totals_[i] + std::popcount(i > word ? line[i] : 0);
    return sum;
  }

  /// Writes the ones of the first word, of the first two, and so on.
  template <u32 Words>
  static void count_row(const u64* words, u16* counters) {
    u32 sum = 0;
#pragma GCC unroll 32
    for (u32 word = 0; word < Words; ++word) counters[word] = sum += count_ones(words[word]);
  }

  /// Both take a batch of places in order, and a function that gives the Rank of one.
  static u32 sum_counts(std::span<const u32> places, auto& rank) {
    u32 sum = 0;
#pragma GCC unroll 2
    for (const u32 place : places) sum += rank(place).count();
    return sum;
  }
  static void write_counts(std::span<const u32> places, auto& rank, int* counts) {
    for (u64 i = 0; i < places.size(); ++i) counts[i] = rank(places[i]).count();
  }

 private:
  std::array<u64, kLineWords> totals_{};
};

}  // namespace warpsieve::gourdon
