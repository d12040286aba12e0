// The reducers of a tally, and the bins that they share.
#pragma once

#include "matches/reducer.hpp"
#include "questions/tally/moments.hpp"

namespace warpsieve {

/// Some neighbouring bits of one step.
struct StepBits {
  u32 row;
  u32 begin;
  u32 end;

  constexpr u64 at(const PrimeBits& bits, u32 word) const {
    return bits.words[word] & (word == begin / 64 ? kMaxU64 << begin % 64 : kMaxU64) &
           (word == end / 64 ? (u64{1} << end % 64) - 1 : kMaxU64);
  }
};

/// If the modulus divides the width of a word, each bit has the same residue in every word.
struct ResidueMasks {
  static constexpr u32 kMost = 8;

  /// The size is 0 unless so few masks will do.
  explicit ResidueMasks(u32 modulus);

  std::array<u64, kMost> masks{};
  std::array<u32, kMost> residues{};
  u32 size = 0;
};

/// A piece's cells: a row for each step that it reaches into, with a cell for each residue.
class Bins {
 public:
  /// `left` is how many more n than the piece's first its step has. A piece of several steps spans
  /// fewer than 2^63 numbers, from the start of the first.
  Bins(const Window& window, Range piece, u128 step, u128 left, u32 modulus);

  constexpr u32 rows() const { return rows_; }
  constexpr u32 modulus() const { return static_cast<u32>(modulus_.value); }
  constexpr u64 size() const { return u64{rows_} * modulus(); }

  constexpr u32 row_of(u64 index) const {
    return rows_ == 1 ? 0 : static_cast<u32>(place_in_step(index).quotient);
  }

  constexpr u64 at(u64 index) const {
    if (modulus() == 1) return row_of(index);
    u64 offset = index - first_;
    if (stride_ != 1) offset = modulus_.divide(offset).remainder * residue_stride_;
    const u64 residue = modulus_.divide(offset).remainder + first_residue_;
    return u64{row_of(index)} * modulus() + std::min(residue, residue - modulus());
  }

  /// The longest prefix of some numbers that lies in one step.
  constexpr Range in_step(Range rest) const {
    return rows_ == 1 ? rest : rest.first(step_.value - place_in_step(rest.start).remainder);
  }

  /// Visits the part of each step that lies in some words.
  template <class Visit>
  constexpr void for_each_step(const PrimeBits& bits, u32 first_word, u32 words,
                               Visit visit) const {
    const Range all = words_of(bits, first_word, words).range;
    StepBits part{row_of(all.start), 64 * first_word, 0};
    for (u64 stop = in_step(all).stop;; stop += std::min(step_.value, all.stop - stop)) {
      const u64 offset = stop - bits.origin();
      part.end =
          static_cast<u32>(offset / kWordWidth * 64) + first_bit_from(offset % kWordWidth + 1);
      visit(part);
      if (stop == all.stop) return;
      part = {part.row + 1, part.end, 0};
    }
  }

 private:
  struct Reciprocal {
    struct Division {
      u64 quotient;
      u64 remainder;
    };

    constexpr Division divide(u64 dividend) const {
      const u64 estimate = multiply_high(dividend, inverse);  // short by at most 1
      const u64 rest = dividend - estimate * value;
      return rest >= value ? Division{estimate + 1, rest - value} : Division{estimate, rest};
    }

    u64 value = 1;
    u64 inverse = kMaxU64 / value;
  };

  constexpr Reciprocal::Division place_in_step(u64 index) const {
    return step_.divide(behind_ + (index - first_) * stride_);
  }

  u64 first_;
  u64 stride_;
  u64 behind_ = 0;  // how many n of the first step lie before the piece
  Reciprocal step_;
  Reciprocal modulus_;
  u32 rows_ = 1;
  u32 first_residue_;
  u32 residue_stride_;
};

template <class Count>
struct CountMatches {
  using Cell = Count;

  Bins bins;

  constexpr u64 size() const { return bins.size(); }
  WARPSIEVE_PORTABLE void add(u64 index, auto& cells) const { cells.add(bins.at(index), 1); }
};

/// For matches that come as bits.
struct CountBits : CountMatches<u32> {
  ResidueMasks masks{bins.modulus()};

  /// Counts modulo a period, a multiple of the modulus. They are bytes, so a million fit a cache.
  struct Scratch {
    std::vector<u8> counts;
    u32 row = 0;
    u64 turn_start = 0;
    u32 turns = 0;  // in each of which a count rises by at most 1
  };

  void add_words(const PrimeBits& bits, u32 begin, u32 end, u32* cells, Scratch& scratch) const;
  void finish(Scratch& scratch, u32* cells) const;
  bool takes_planes() const { return bins.rows() == 1; }
};

struct SumMembers {
  using Cell = WideSum;

  Bins bins;
  Summand summand;
  MemberTable members;
  bool is_wide;  // whether a member can pass 2^64
  /// Whether bits are summed by their moments. These round 1/p and log p in their own way, so then
  /// the matches must be bits on every engine.
  bool takes_moments;
  ResidueMasks masks{bins.modulus()};

  constexpr u64 size() const { return bins.size(); }

  template <Summand Of>
  WARPSIEVE_PORTABLE WideSum terms_at(u64 index, const sums::LogarithmTable& table) const {
    WideSum sum;
    const auto add_term = [&](auto member) { sum += sums::term_for<Of>(member, table); };
    is_wide ? members.for_each<u128>(index, add_term) : members.for_each<u64>(index, add_term);
    return sum;
  }

  void add(u64 index, HostCells<WideSum> cells) const;
  void add_words(const PrimeBits& bits, u32 begin, u32 end, WideSum* cells) const;
  bool takes_planes() const { return size() == 1 && summand == Summand::kValue; }
  bool takes_survivors() const { return size() == 1; }
};

namespace gpu {
void count_planes(const CountBits& reducer, const DevicePiece& piece);
void sum_planes(const DevicePiece& piece);
}  // namespace gpu

}  // namespace warpsieve
