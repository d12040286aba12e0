// One thread's segment, with a bit for each number that is coprime to 30.
//
// A row of words has a vector of counters: the survivors of its first word, of its first two, and
// so on. One vector subtraction keeps them right as a bit is crossed off. Before leaves are
// counted, the rows' totals are summed up, and a count is then two look-ups and one word's bits.
#pragma once

#include <bit>
#include <cstring>

#include "formulas/gourdon/cpu/loops.hpp"
#include "formulas/gourdon/cpu/ones.hpp"
#include "formulas/gourdon/math/hard_leaves.hpp"

namespace warpsieve::gourdon {

inline constexpr u32 kCpuSegmentBytes = 32 * kKiB;

/// `Ones` counts bits, as PlainOnes does.
template <u32 kRowWords, class Ones>
class CountedSegment {
 public:
  CountedSegment() {
    for (u32 word = 0; word < kRowWords; ++word)
      std::fill_n(steps_[kRowWords - word].end() - (kRowWords - word), kRowWords - word, 1);
  }

  /// Starts with the survivors of the primes up to 19. `low` and `width` are multiples of 240.
  void start(u64 low, u32 width, const PrimePatterns& patterns) {
    bytes_before_ = low / kByteWidth;
    size_ = width / kByteWidth;
    std::memset(bytes(), 0xff, size_);
    // Stray marks fall in a row for each class after the end, and must find nothing there.
    std::memset(bytes() + size_, 0, kSpareBytes);
    for (u32 index = kPrimesWithoutBits.size(); index < kTinyPrimes; ++index)
      cross_off(patterns.of(index));
  }

  u32 survivors() const { return survivors_; }
  bool has_counters() const { return has_counters_; }

  void cross_off(const PrimePatterns::Pattern& pattern) {
    constexpr u32 kStripeWords = PrimePatterns::kStripeBytes / sizeof(u64);
    const u8* const source = pattern.bytes.data();
    const u32 period = pattern.period;
    auto offset = static_cast<u32>(bytes_before_ % period);
    Ones ones;
    for (u64 *stripe = words_.data(), *const end = stripe + size_ / 8; stripe < end;
         stripe += kStripeWords) {
#pragma GCC unroll 4
      for (u64 first = 0; first < kStripeWords; first += kLineWords)
        ones.mask_and_add(stripe + first, source + offset + 8 * first);
      offset += PrimePatterns::kStripeBytes;
      offset = std::min(offset, offset - period);
    }
    survivors_ = ones.total();
    has_counters_ = false;
  }

  void cross_off(const HardPrime& prime) {
    if (!has_counters_) make_counters();
    const u32 p = prime.value;
    const u32 before = divide_by(bytes_before_, p, prime.reciprocal).remainder;
    const u32 size = size_;
    u32 removed = 0;
    // A class is hit size / p times, or once more. Always making that last mark gives neighbouring
    // primes equal loops, which the processor predicts.
#pragma GCC unroll 8
    for (u32 turn = 0; turn < 8; ++turn) {
      const u32 bit = p * (4 * offset_of_bit(turn)) / 15;
      u64 byte = std::min(bit / 8 - before, bit / 8 - before + p);
      for (u32 reach = p; reach < size; reach += p, byte += p) removed += remove(byte, bit % 8);
      removed += remove(std::min<u64>(byte, size + turn * kRowBytes), bit % 8);
    }
    survivors_ -= removed;
  }

  /// Makes rank() right for the present survivors.
  void sum_rows() {
    if (!has_counters_) make_counters();
    u32 total = 0;
#pragma GCC unroll 4
    for (u32 row = 0; row * kRowBytes < size_; ++row) {
      before_[row] = total;
      total += counters_[(row + 1) * kRowWords - 1];
    }
  }

  /// The survivors up to a bit.
  Rank<u64> rank(u32 bit) const {
    const u32 word = bit / 64;
    return {before_[word / kRowWords] + counters_[word], words_[word] >> 1 >> bit % 64};
  }

  /// Counts without the counters, for a few bits that never rise.
  class Descent {
   public:
    explicit Descent(const CountedSegment& segment)
        : words_(segment.words_.data()),
          end_(divide_up(segment.size_, 8 * kLineWords) * kLineWords),
          total_(segment.survivors_) {}

    Rank<u64> operator()(u32 bit) {
      for (; end_ > bit / 64 + kLineWords; end_ -= kLineWords)
        passed_.add(words_ + end_ - kLineWords);
      return {total_ - passed_.total_with(words_ + end_ - kLineWords, bit / 64 % kLineWords),
              words_[bit / 64] >> 1 >> bit % 64};
    }

   private:
    const u64* words_;
    u64 end_;
    u32 total_;
    Ones passed_;
  };

 private:
  using Row [[gnu::vector_size(2 * kRowWords), gnu::may_alias]] = u16;

  static constexpr u32 kRowBytes = 8 * kRowWords;
  static constexpr u32 kSpareBytes = std::max(8 * kRowBytes, PrimePatterns::kStripeBytes);
  static constexpr u32 kWords = (kCpuSegmentBytes + kSpareBytes) / 8;
  static_assert(std::endian::native == std::endian::little, "bits are reached as bytes and words");

  u8* bytes() { return reinterpret_cast<u8*>(words_.data()); }

  // Returns 1 if the bit was still set.
  u32 remove(u64 byte, u32 bit) {
    const u32 old = bytes()[byte];
    bytes()[byte] = old & ~(1U << bit);
    const u32 was_set = old >> bit & 1;
    const u64 words_from_here = (kRowWords - byte / 8 % kRowWords) * was_set;
    reinterpret_cast<Row*>(counters_.data())[byte / kRowBytes] -=
        *reinterpret_cast<const Row*>(steps_[words_from_here].data());
    return was_set;
  }

  void make_counters() {
    for (u32 first = 0; 8 * first < size_; first += kRowWords)
      Ones::template count_row<kRowWords>(&words_[first], &counters_[first]);
    has_counters_ = true;
  }

  alignas(64) std::array<u64, kWords> words_;
  alignas(64) std::array<u16, kWords> counters_{};
  alignas(64) std::array<std::array<u16, kRowWords>, kRowWords + 1> steps_{};  // so many last ones
  std::array<u32, kWords / kRowWords> before_;
  u64 bytes_before_ = 0;
  u32 size_ = 0;
  u32 survivors_ = 0;
  bool has_counters_ = false;
};

}  // namespace warpsieve::gourdon
