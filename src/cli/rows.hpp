#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve::cli {

using Columns = std::vector<std::string_view>;

/// Prints a result of any length as it comes: as lines with tabs, or as the items of a JSON list.
class Rows {
 public:
  using Printer = std::function<void(std::string_view)>;
  /// It is printed with four decimals.
  struct Merit {
    double value;
  };
  /// Digits with a point, which in JSON are a string as the numbers are.
  struct Decimal {
    std::string_view digits;
  };

  /// A number, yes or no, a merit, a decimal, or for JSON only, a list of numbers.
  using Cell =
      std::variant<u64, u128, bool, Merit, Decimal, std::span<const u64>, std::span<const u128>>;

  /// The opening, such as a header, is printed with the first row.
  Rows(Columns columns, bool is_json, std::string opening, Printer print);

  /// Takes a cell for each column. With no columns, a JSON row is its one cell and not an object.
  void add(std::span<const Cell> cells);
  void add(std::initializer_list<Cell> cells) { add(std::span(cells)); }

  /// The same for two or three numbers, and far quicker.
  void add_pair(u128 first, u128 second) { add_numbers({first, second}); }
  void add_numbers(std::initializer_list<u128> numbers);

  void flush();

  /// Prints what is left, and the opening if there was no row.
  void finish();

 private:
  void append(u64 number);
  void append(u128 number);
  void append(bool answer);
  void append(Merit merit);
  void append(Decimal decimal) { append_digits(decimal.digits); }
  template <class Number>
  void append(std::span<const Number> numbers);
  void append_digits(std::string_view digits);

  // What stands before a cell, or after the last. It is copied whole, whatever its size.
  struct Joint {
    std::array<char, 32> text{};
    std::size_t size = 0;
  };

  Columns columns_;
  std::vector<Joint> joints_;  // of a row of numbers that is not the first
  bool is_json_;
  std::optional<std::string> opening_;
  Printer print_;
  std::string buffer_;
};

}  // namespace warpsieve::cli
