// One thread's WeightedBits: those of a sieve that is under way, or those of the primes.
#pragma once

#include <bit>
#include <cstring>
#include <vector>

#include "formulas/gourdon/math/hard_leaves.hpp"
#include "formulas/gourdon/math/weighted_bits.hpp"

namespace warpsieve::gourdon {

inline constexpr ByteSums kByteSums = make_byte_sums();

template <class W>
class WeightedSegment {
 public:
  using Sums = Moments<W>;
  using Bits = WeightedBits<W, TableSummer>;

  /// Whether its loops become vector instructions, with VectorBits.
  static constexpr bool kHasVectors = !W::kHasPlanes && W::kPower < 2;
  using VectorBits = std::conditional_t<kHasVectors, WeightedBits<W, ArithmeticSummer>, Bits>;

  WeightedSegment(const WeightTables& tables, const SegmentShape& shape)
      : tables_(tables),
        shape_(shape),
        words_(u64{2} * (shape.rows + 1)),
        rows_(shape.rows),
        before_(shape.rows + 1),
        totals_(tables.classes.planes()) {}

  /// It refers to `tables`, which may be a copy that the caller keeps in registers.
  Bits bits(const WeightTables& tables) {
    return {tables, shape_.plane_rows, words_.data(), before_.data(), {kByteSums.data()}};
  }
  VectorBits vector_bits(const WeightTables& tables) {
    if constexpr (kHasVectors) {
      return {tables, shape_.plane_rows, words_.data(), before_.data()};
    } else {
      return bits(tables);
    }
  }

  u64 origin() const { return origin_; }
  typename W::Part total(u32 own) const {
    return sum_of_powers<W>(origin_, totals_[own / 2], own % 2);
  }

  /// Takes the primes of an interval, from a byte for every 30 numbers.
  void take_primes(const Interval& interval, const u8* bytes) {
    const u32 first = place(interval);
    const u64 size = (interval.high - interval.low) / kByteWidth;
    if constexpr (W::kHasPlanes) {
      std::ranges::fill(words_, 0);
      const WeightTables tables = tables_;
      const Bits own = bits(tables);
      for (u32 byte = 0; byte < size; byte += sizeof(u64)) {
        u64 primes = 0;
        std::memcpy(&primes, bytes + byte, sizeof(primes));
        for_each_one(primes, [&](u32 bit) {
          const Spot spot = own.spot_of(first + byte * (kByteWidth / 2) + kOddIndices[bit]);
          if (spot.own_class != kNoClass) own.words[spot.bit / 32] |= 1U << spot.bit % 32;
        });
      }
    } else {
      std::memcpy(words_.data(), bytes, size);
      std::fill(words_.begin() + size / sizeof(u32), words_.end(), 0);
    }
    count_rows();
  }

  /// Starts with the survivors of the primes up to 19.
  void start(const Interval& interval) {
    const u32 first = place(interval);
    const WeightTables tables = tables_;
    const Bits own = bits(tables);
    for (u32 word = 0, size = 2 * shape_.rows, end = end_; word < size; ++word)
      own.words[word] = own.full_word(word, first, end);
    for (const u32 prime : {7, 11, 13, 17, 19}) {
      const WheelMultiples multiples(prime, {origin_ / prime, static_cast<u32>(origin_ % prime)});
      for_each_progression(multiples, [&](u32 /*j*/, u32 /*side*/, u64 bit, u32 step, u64 end) {
        for (; bit < end; bit += step) bytes()[bit / 8] &= ~(1U << bit % 8);
      });
    }
    count_rows();
  }

  void cross_off(const HardPrime& prime) {
    const WheelMultiples multiples(prime.value, divide_by(origin_, prime.value, prime.reciprocal));
    // A loop for each progression is the quicker one, unless they are short.
    kLeastProgression* prime.value* tables_.wheel.odd_numbers < end_
        ? cross_off_by_progressions(multiples)
        : cross_off_in_order(multiples);
  }

  /// Gives the moments before rows that never rise, with no need of sum_rows(). There is one plane.
  class Descent {
   public:
    explicit Descent(const WeightedSegment& segment)
        : rows_(segment.rows_.data()),
          row_(segment.shape_.rows),
          before_(segment.totals_.front()) {}

    Sums operator()(u32 row) {
      typename Sums::Word passed = 0;
#ifndef __aarch64__  // where GCC would then load each lane by itself
#pragma omp simd reduction(+ : passed)
#endif
      for (u64 i = row; i < row_; ++i) passed += rows_[i].words.front();
      row_ = row;
      return before_ -= Sums{{passed}};
    }

   private:
    const Sums* rows_;
    u64 row_;
    Sums before_;
  };

  /// Makes the look-ups right for the present survivors.
  void sum_rows() {
    Sums sum{};
    Sums* before = before_.data();
#pragma GCC unroll 4
    for (const Sums& row : rows_) *++before = sum += row;
  }

 private:
  static_assert(std::endian::native == std::endian::little, "bits are reached as bytes and words");

  static constexpr auto kOddIndices = [] {
    std::array<u8, 64> indices{};
    for (u32 bit = 0; bit < 64; ++bit) indices[bit] = offset_of_bit(bit) / 2;
    return indices;
  }();

  static constexpr u64 kLeastProgression = 6;

  u8* bytes() { return reinterpret_cast<u8*>(words_.data()); }

  // The multiples that lie p turns of the wheel apart have the same class, and evenly spaced bits.
  // Calls `visit(j, class, bit, step, end)` with the first of each such progression.
  template <class Visit>
  void for_each_progression(const WheelMultiples& multiples, Visit visit) {
    const WeightTables tables = tables_;
    const Bits own = bits(tables);
    const u32 last = std::min(end_, multiples.prime * tables.wheel.odd_numbers);
    for (u32 i = 0, j = multiples.at(0); j < last; j = multiples.at(++i)) {
      const Spot spot = own.spot_of(j);
      if (spot.own_class == kNoClass) continue;
      visit(j, spot.own_class, spot.bit, multiples.prime * tables.wheel.bits,
            u64{spot.own_class / 2 + 1} * 64 * shape_.plane_rows);
    }
  }

  // Clears a bit, and returns what its row loses by that.
  static Sums remove(u8* bytes, Sums* rows, u64 byte, u32 bit, Sums moments) {
    const u32 old = bytes[byte];
    bytes[byte] = old & ~(1U << bit);
    for (auto& word : moments.words) word *= old >> bit & 1;
    rows[byte / 8] -= moments;
    return moments;
  }

  void cross_off_by_progressions(const WheelMultiples& multiples) {
    u8* const own = bytes();
    Sums* const rows = rows_.data();
    const u32 distance = multiples.prime * tables_.wheel.odd_numbers;
    for_each_progression(multiples, [&](u32 j, u32 own_class, u64 bit, u32 step, u64 end) {
      Sums removed{};
      if constexpr (W::kHasPlanes) {
        for (; bit < end; bit += step, j += distance)
          removed += remove(own, rows, bit / 8, bit % 8, Sums::of(own_class % 2, j));
      } else {
        Sums moments = Sums::of(own_class, j);
        const Sums more = Sums::of(own_class, 0, distance, 0);
        for (u64 byte = bit / 8; byte < end / 8; byte += step / 8, j += distance, moments += more)
          removed += remove(own, rows, byte, bit % 8, W::kPower == 2 ? Sums::of(0, j) : moments);
      }
      totals_[own_class / 2] -= removed;
    });
  }

  void cross_off_in_order(const WheelMultiples& multiples) {
    const WeightTables tables = tables_;
    const Bits own = bits(tables);
    u8* const own_bytes = bytes();
    Sums* const rows = rows_.data();
    Sums* const totals = totals_.data();
    Sums removed{};
    u32 gaps = std::rotr(kHalfGaps, static_cast<int>(4 * multiples.first_bit));
    for (u32 j = multiples.at(0), end = end_; j < end;
         j += gaps % 16 * multiples.prime, gaps = std::rotr(gaps, 4)) {
      const auto [own_class, bit] = own.spot_of(j);
      if (own_class == kNoClass) continue;
      const Sums taken = remove(own_bytes, rows, bit / 8, bit % 8, Sums::of(own_class % 2, j));
      W::kHasPlanes ? totals[own_class / 2] -= taken : removed += taken;
    }
    totals[0] -= removed;
  }

  // Returns the index of the interval's first odd number.
  u32 place(const Interval& interval) {
    origin_ = bits(tables_).origin_for(interval.low);
    end_ = static_cast<u32>(interval.high - origin_) / 2;
    return static_cast<u32>(interval.low - origin_) / 2;
  }

  void count_rows() {
    const WeightTables tables = tables_;
    const VectorBits own = vector_bits(tables);
    Sums* const rows = rows_.data();
    const u32 size = shape_.rows;
#pragma omp simd
    for (u32 row = 0; row < size; ++row) rows[row].words = own.moments_of_row(row).words;
    sum_rows();
    for (u32 plane = 0; plane < totals_.size(); ++plane) totals_[plane] = own.total(plane);
  }

  const WeightTables& tables_;
  SegmentShape shape_;
  std::vector<u32> words_;
  std::vector<Sums> rows_;
  std::vector<Sums> before_;
  std::vector<Sums> totals_;
  u64 origin_ = 0;
  u32 end_ = 0;  // the odd numbers from the origin on
};

}  // namespace warpsieve::gourdon
