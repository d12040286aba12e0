// The reducer of gaps. It counts those of the usual sizes in bins, and keeps each other one in a
// slot. With no bin but the first, it picks out the gaps of at least some size.
#pragma once

#include "matches/reducer.hpp"
#include "math/integers.hpp"

namespace warpsieve::gaps {

/// Bin b is for gaps of b units. No gap is 0, so bin 0 counts the gaps that wanted a slot. The
/// slots follow the bins, and then any scratch.
class GapReducer {
 public:
  struct Cell {
    u64 amount = 0;            // a bin's count, or the size of a slot's gap
    u64 first_complement = 0;  // of the least index at which such a gap starts

    constexpr Cell& operator+=(const Cell& more) {
      amount += more.amount;
      first_complement = std::max(first_complement, more.first_complement);
      return *this;
    }
  };

  /// Counting bits needs a bin for any gap within two neighbouring words.
  static constexpr u32 kLeastBins = 256;
  /// To pick gaps, a GPU needs scratch for a count from each slice of the matches, and their total.
  static constexpr u32 kMostSlices = 8192;
  static constexpr u32 kScratchCells = kMostSlices * sizeof(u32) / sizeof(Cell) + 1;

  GapReducer(u64 own_least, u64 own_unit)
      : least(own_least),
        unit(own_unit),
        inverse_(word_inverse(unit >> lowest_one(unit))),
        twos_(lowest_one(unit)),
        empty_bits_(std::min<u64>((least - 1) / kByteWidth * 8, 64)) {}

  constexpr u64 size() const { return u64{bins} + capacity + scratch; }

  /// A gap that the unit does not divide gets a number above 2^64 over the unit, and so no bin.
  constexpr u64 bin_of(u64 gap) const {
    const u64 product = gap * inverse_;
    return product >> twos_ | product << (64 - twos_) % 64;
  }

  template <class Cells>
  WARPSIEVE_PORTABLE void add(u64 index, u64 next, const Cells& cells) const {
    const u64 gap = next - index;
    if (const u64 bin = bin_of(gap); bin < bins) {
      cells.add(bin, {1, ~index});
    } else if (gap >= least) {
      const u64 slot = cells.add(0, {1}).amount;
      if (slot < capacity) cells.add(bins + slot, {gap, ~index});
    }
  }

  /// Calls `visit(index, gap)` for each gap of at least the least size that starts in a word.
  template <class Visit>
  WARPSIEVE_PORTABLE void for_each_large(const PrimeBits& bits, u32 word, Visit visit) const {
    const u64 ones = bits.words[word];
    if (ones == 0) return;
    const auto offer = [&](u32 bit, u64 gap) {
      if (gap >= least) visit(bits.number_at(word, bit), gap);
    };
    if (has_empty_run(ones)) return for_each_gap(bits, word, offer);
    if (const u64 following = offset_of_following(bits, word); following != 0)
      offer(highest_one(ones), following - offset_of_bit(highest_one(ones)));
  }

  void add_words(const PrimeBits& bits, u32 begin, u32 end, Cell* cells) const {
    const GapReducer own = *this;  // which no store to a cell can change
    const HostCells<Cell> to{cells};
    if (bins != 1) return own.count_words(bits, begin, end, cells);
    for (u32 word = begin; word < end; ++word)
      own.for_each_large(bits, word, [&](u64 index, u64 gap) { own.add(index, index + gap, to); });
  }

  void merge(Cell* into, const Cell* more) const {
    for (u64 slot = 0; slot < more->amount && into->amount + slot < capacity; ++slot)
      into[bins + into->amount + slot] = more[bins + slot];
    for (u32 bin = 0; bin < bins; ++bin) into[bin] += more[bin];
  }

  u64 least;  // at least 1
  u64 unit;
  u32 bins = 1;  // at most 2^64 over the unit
  u32 capacity = 0;
  u32 scratch = 0;

 private:
  // The unit divides every gap among bits, and those within a word all have a bin. A thread's words
  // come in order.
  void count_words(const PrimeBits& bits, u32 begin, u32 end, Cell* cells) const {
    std::array<u32, 64> places{};
    for (u32 bit = 0; bit < places.size(); ++bit) places[bit] = offset_of_bit(bit) / unit;
    for (u32 word = begin; word < end; ++word) {
      const u64 ones = bits.words[word];
      if (ones == 0) continue;
      u32 bit = lowest_one(ones);
      for_each_one(ones & (ones - 1), [&](u32 next) {
        Cell& cell = cells[places[next] - places[bit]];
        if (cell.amount++ == 0) cell.first_complement = ~bits.number_at(word, bit);
        bit = next;
      });
      if (const u64 following = offset_of_following(bits, word); following != 0)
        add(bits.number_at(word, bit), bits.number_at(word, 0) - 1 + following,
            HostCells<Cell>{cells});
    }
  }

  // A large gap within a word leaves a run of empty bits. Few words have one.
  constexpr bool has_empty_run(u64 ones) const {
    u64 run_starts = ~ones;
    for (u32 length = 1; length < empty_bits_; length *= 2)
      run_starts &= run_starts >> std::min(length, empty_bits_ - length);
    return run_starts != 0;
  }

  u64 inverse_;  // of the unit's odd part
  u32 twos_;
  u32 empty_bits_;
};

}  // namespace warpsieve::gaps
