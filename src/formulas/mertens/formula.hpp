// Sums of μ, λ and φ in about x^(2/3) steps, after Lehman, and Deléglise and Rivat.
//
// Let m be μ on the numbers coprime to 30, and 0 elsewhere. W(v) is its sum up to v, and C(v)
// counts those numbers. If f = g ∗ m, then for any u from 2√x up to x/30
//
//   Σ f(n) over n ≤ x  =  Σ f(k) S(x/k) over x/k > u  +  Σ g(j) W(x/j) over x/j ≤ u,
//   S(y)  =  1 + C(a) W(b) - Σ [y/n ≤ u] W(y/n) over n ≤ a  -  Σ m(n) C(y/n) over n ≤ b,
//
// where every quotient is rounded down, and n is coprime to 30. a and b are near √y, with
// a b ≤ y < (a + 1)(b + 1). The second sum of the first line is the tail. For μ it is empty.
//
// Each term reads m or W at one place up to u, and is worked out when the sieve gets there. All
// sums are modulo 2^128. The same code runs on both processors.
#pragma once

#include <array>
#include <cmath>

#include "sieve/functions/segments.hpp"

namespace warpsieve::mertens {

using functions::coprime_at;
using functions::coprimes_up_to;

/// A word has 32 rows of 30 places. Work units and chunks start where words do.
inline constexpr u32 kWordPlaces = 960;
inline constexpr u32 kGroupWords = 1024;

/// A table holds W for at most so many places. Fewer than 2^15 of them are coprime to 30.
inline constexpr u32 kMostTablePlaces = 127 * kWordPlaces;

/// What the terms of some places add up to, if W is taken as 0 before the first.
struct Terms {
  u128 sum = 0;
  u128 weight = 0;  // what the sum gains for each unit of W there

  constexpr Terms& operator+=(const Terms& more) {
    sum += more.sum;
    weight += more.weight;
    return *this;
  }
};

struct Part {
  Terms terms;
  i64 count = 0;  // the sum of m

  Part& operator+=(const Part& next) {
    terms.sum += next.terms.sum + next.terms.weight * count;
    terms.weight += next.terms.weight;
    count += next.count;
    return *this;
  }
  void serialize(auto& archive) { archive(terms.sum, terms.weight, count); }
};

/// Where the quick paths end. Tests lower all of these at once.
struct Widths {
  /// The greatest value of so many bits. It is never 0.
  constexpr u64 most(u32 bits) const { return kMaxU64 >> std::min(64 - bits + shift, 63U); }

  u32 shift = 0;
};

/// y = x/k for a k with f(k) ≠ 0. It is below 2^87, a and b are below 2^44, and |f(k)| is below
/// 2^31.
struct alignas(16) Quotient {
  u64 low;
  u32 high;
  i32 weight;  // f(k)
  u64 a;
  u64 b;

  /// f(k) times a number below 2^32 in size.
  constexpr i64 times(i64 number) const { return number * weight; }

  constexpr u128 value() const { return u128{high} << 64 | low; }
  constexpr bool fits(u32 bits, Widths widths) const {
    return high == 0 && low <= widths.most(bits);
  }
};

/// The greatest integer whose square is at most a number below 2^100.
WARPSIEVE_PORTABLE u64 quick_root(u128 number) {
  const double real = static_cast<double>(static_cast<u64>(number >> 64)) * 0x1p64 +
                      static_cast<double>(static_cast<u64>(number));
  const auto root = static_cast<u64>(sqrt(real));
  return u128{root} * root > number              ? root - 1
         : u128{root + 1} * (root + 1) <= number ? root + 1
                                                 : root;
}

/// A k with f(k) ≠ 0.
struct Multiplier {
  u32 k;
  i32 weight;  // f(k)
};

/// Makes the quotients of one x, whose hyperbolas are split as the skew says.
struct Dividend {
  u128 x;
  u32 skew;

  WARPSIEVE_PORTABLE u64 b_of(u128 y) const { return quick_root(y * 16 / skew); }
  WARPSIEVE_PORTABLE Quotient over(Multiplier multiplier) const {
    const u128 y = x / multiplier.k;
    return {static_cast<u64>(y), static_cast<u32>(y >> 64), multiplier.weight,
            quick_root(y * skew / 16), b_of(y)};
  }
};

/// Divides by a multiplication.
class Reciprocal {
 public:
  Reciprocal() = default;
  constexpr explicit Reciprocal(u64 divisor) : divisor_(divisor), inverse_(kMaxU64 / divisor) {}

  constexpr u64 divisor() const { return divisor_; }
  constexpr u64 of(u64 dividend) const {
    const u64 estimate = multiply_high(dividend, inverse_);
    return estimate + (dividend - estimate * divisor_ >= divisor_ ? 1 : 0);
  }

  /// The same if the quotient is below 2^32, and the divisor below 2^31.
  constexpr u32 narrow_of(u64 dividend) const {
    const auto estimate = static_cast<u32>(multiply_high(dividend, inverse_));
    const auto divisor = static_cast<u32>(divisor_);
    return estimate + (static_cast<u32>(dividend) - estimate * divisor >= divisor ? 1 : 0);
  }

 private:
  u64 divisor_ = 1;
  u64 inverse_ = kMaxU64;
};

/// Some of the numbers coprime to 30, by their indices. The end is not included.
struct Coprimes {
  u64 first;
  u64 end;

  constexpr u64 size() const { return end - first; }
};

/// Finds the n for which y/n lies in some places.
class Places {
 public:
  Places() = default;
  constexpr Places(Range range, Widths widths)
      : start_(range.start),
        low_(std::max<u64>(range.start, 1)),
        beyond_(range.stop + 1),
        widths_(widths) {}

  constexpr u64 start() const { return start_; }
  constexpr u64 stop() const { return beyond_.divisor() - 1; }

  WARPSIEVE_PORTABLE Coprimes divisors(const Quotient& y) const {
    const auto reached = [&](const Reciprocal& place) {
      return coprimes_up_to(
          y.fits(64, widths_) ? std::min(place.of(y.low), y.a)
                              : static_cast<u64>(std::min<u128>(y.value() / place.divisor(), y.a)));
    };
    return {reached(beyond_), reached(low_)};
  }

 private:
  u64 start_ = 0;
  Reciprocal low_;
  Reciprocal beyond_;
  Widths widths_;
};

/// For each class, the rows in which m is 1, and in the upper half those in which it is not -1. The
/// two bits of a number add up to m + 1.
struct alignas(64) Word {
  std::array<u64, 8> classes;

  /// The sum of m up to an offset in the word.
  WARPSIEVE_PORTABLE i32 sum_up_to(u32 offset) const {
    constexpr u64 kBothHalves = 0x1'0000'0001;
    const u64 row = kBothHalves << offset / 30;
    const u64 earlier = row - kBothHalves;
    const u32 reached = coprimes_up_to(offset % 30);
    u32 ones = 0;
    for (u32 own = 0; own < 8; ++own)
      ones += count_ones(classes[own] & (own < reached ? earlier | row : earlier));
    return static_cast<i32>(ones - (offset / 30 * 8 + reached));
  }

  WARPSIEVE_PORTABLE i32 sign_at(u32 row, u32 own_class) const {
    const u64 bits = classes[own_class] >> row;
    return static_cast<i32>((bits & 1) + (bits >> 32 & 1)) - 1;
  }
};

/// Turns eight cells of μ's sieve into their bits of a word, at the bottom of each half.
WARPSIEVE_PORTABLE u64 bits_of_cells(u64 cells, u8 least_whole_sum) {
  constexpr u64 kTops = functions::kOnePerByte<u64> << 7;
  const u64 is_even = functions::even_tops(cells, least_whole_sum);
  const auto gathered = [](u64 tops) { return (tops & kTops) * 0x0002'0408'1020'4081 >> 56; };
  return gathered(is_even & ~cells) | gathered(is_even | cells) << 32;
}

/// The sieved places, in the memory of either processor. W counts from the first of them.
struct Chunk {
  Range places;
  Word* words;
  i32* within_group;  // W before each word, less that before its group
  i64* before_group;

  constexpr u64 size() const { return (places.stop - places.start) / kWordPlaces + 1; }

  WARPSIEVE_PORTABLE i64 sum_before(u64 word) const {
    return before_group[word / kGroupWords] + within_group[word];
  }
  WARPSIEVE_PORTABLE i64 sum_up_to(u64 place) const {
    const u64 offset = place - places.start;
    const u64 word = offset / kWordPlaces;
    return sum_before(word) + words[word].sum_up_to(static_cast<u32>(offset - word * kWordPlaces));
  }

  /// m at the coprime number with this index.
  WARPSIEVE_PORTABLE i32 sign_of(u64 index) const {
    const u64 own = index - places.start / 30 * 8;
    return words[own / 256].sign_at(own / 8 % 32, own % 8);
  }

  /// Writes one row of a table of W that counts from the start of a word.
  WARPSIEVE_PORTABLE void fill_row(u64 first_word, u32 row, i16* table) const {
    const u64 index = first_word + row / 32;
    const Word word = words[index];
    auto sum = static_cast<i32>(sum_before(index) - sum_before(first_word)) +
               word.sum_up_to(row % 32 * 30);
    u32 own_class = 0;
#ifdef __CUDA_ARCH__
#pragma unroll
#elif !defined(__CUDACC__)
#pragma GCC unroll 30
#endif
    for (u32 residue = 0; residue < 30; ++residue) {
      if ((functions::kCoprimeResidues >> residue & 1) != 0)
        sum += word.sign_at(row % 32, own_class++);
      table[row * 30 + residue] = static_cast<i16>(sum);
    }
  }
};

/// The offsets of y/n in a table, for the n from a first one on. The table has fewer than 2^17
/// places, so an estimate in single precision is within 0.1 of the true quotient, and its rounding
/// is right or too large by 1. The remainder tells which. It needs 32 bits if n is below 2^31.
template <class Remainder>
class Offsets {
 public:
  /// The first n has its quotient in the table, which starts at `place`.
  WARPSIEVE_PORTABLE Offsets(const Quotient& y, u64 n, u64 place)
      : own_{static_cast<Remainder>(n), static_cast<Remainder>(~y.low),
             static_cast<float>(static_cast<i64>(n)),
             static_cast<float>(static_cast<i64>(y.low - n * place))},
        place_(static_cast<Remainder>(place)),
        real_place_(static_cast<float>(static_cast<i64>(place))) {}

  /// Those of another y in the same table. `fetch` gives each of its fields in place of this one's.
  WARPSIEVE_PORTABLE Offsets of_other(auto fetch) const {
    Offsets other = *this;
    other.own_ = {fetch(own_.n), fetch(own_.not_y), fetch(own_.real_n), fetch(own_.real_rest)};
    return other;
  }

  /// For the n that is `step` above the first. The step is given as a float too.
  WARPSIEVE_PORTABLE u32 at(u32 step, float real_step) const {
    constexpr float kRounder = 0x1.8p23F;  // a sum with it has no fraction
    const float estimate =
        rough_quotient(own_.real_rest - real_step * real_place_, own_.real_n + real_step);
    const u32 offset = same_bits<u32>(estimate + kRounder) - same_bits<u32>(kRounder);
    const Remainder excess = (place_ + offset) * (own_.n + step) + own_.not_y;
    return offset - 1 + static_cast<u32>(excess >> (8 * sizeof(Remainder) - 1));
  }

 private:
  static WARPSIEVE_PORTABLE float rough_quotient(float dividend, float divisor) {
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(divisor));
    return dividend * divisor;
#else
    return dividend / divisor;
#endif
  }

  struct {
    Remainder n;
    Remainder not_y;
    float real_n;
    float real_rest;
  } own_;
  Remainder place_;
  float real_place_;
};

/// The terms W(y/n) of some neighbouring y, in places that are read often enough to repay a table.
struct TableTask {
  Places places;
  u32 first;
  u32 end;
};

/// Adds what a task has found in its table: the sum of f(k) times its entries, and of f(k) alone.
WARPSIEVE_PORTABLE Terms terms_of_table(const Chunk& chunk, const TableTask& task, i128 sum,
                                        i128 weight) {
  const i64 before = chunk.sum_before((task.places.start() - chunk.places.start) / kWordPlaces);
  return {-static_cast<u128>(sum) - static_cast<u128>(weight) * before, -static_cast<u128>(weight)};
}

}  // namespace warpsieve::mertens
