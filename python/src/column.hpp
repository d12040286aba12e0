#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve::python {

/// Numbers in memory that becomes a NumPy array's own. Room costs nothing until it is written.
class Column {
 public:
  Column() = default;

  /// It is wide if its greatest number may need more than 64 bits.
  Column(u128 greatest, double room) : is_wide_(greatest > kMaxU64) {
    reserve(static_cast<std::size_t>(room) * (is_wide_ ? 2 : 1));
  }

  bool is_wide() const { return is_wide_; }
  std::size_t size() const { return used_ / (is_wide_ ? 2 : 1); }

  /// Returns the place for so many more words.
  u64* grow(std::size_t words) {
    if (used_ + words > capacity_) reserve(used_ + words + used_ / 8);
    used_ += words;
    return words_.get() + (used_ - words);
  }

  void add(u128 number) {
    *grow(1) = static_cast<u64>(number);
    if (is_wide_) *grow(1) = static_cast<u64>(number >> 64);
  }

  /// These two are for a narrow column.
  void widen();
  void append(std::span<const u64> numbers) { std::ranges::copy(numbers, grow(numbers.size())); }

  /// Gives up memory of just the column's size, for free().
  u64* release();

 private:
  void reserve(std::size_t words);
  void reallocate(std::size_t words);

  std::unique_ptr<u64, void (*)(void*)> words_{nullptr, std::free};
  std::size_t used_ = 0;
  std::size_t capacity_ = 0;
  bool is_wide_ = false;
};

using Columns = std::vector<Column>;

/// Columns that are filled row by row.
class Table {
 public:
  /// Takes a bound for each column. Throws TooLarge if about so many rows would not fit.
  Table(std::initializer_list<u128> greatest, double rows);

  void add(std::initializer_list<u128> row) {
    for (std::size_t i = 0; i < row.size(); ++i) columns[i].add(row.begin()[i]);
  }

  auto pair_sink() {
    return [this](u128 first, u128 second) { add({first, second}); };
  }

  Columns columns;
};

}  // namespace warpsieve::python
