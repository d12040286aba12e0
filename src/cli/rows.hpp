#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>

#include "math/integers.hpp"

namespace warpsieve::cli {

/// Prints a result of any length as it comes: as lines with tabs, or as the items of a JSON list.
class Rows {
 public:
  struct Cell {
    std::string_view name;
    u64 value;
    bool is_answer = false;  // yes or no, and not a number
  };

  /// `json_opening` is printed with the first row.
  explicit Rows(std::optional<std::string> json_opening)
      : is_json_(json_opening.has_value()), opening_(std::move(json_opening).value_or("")) {}

  void add(std::initializer_list<Cell> cells);

  /// For JSON only: a number as a string, or several as a list of strings.
  void add_numbers(std::span<const u64> numbers);

  void flush();

  /// The opening, if no row has printed it.
  const std::string& unprinted_opening() const { return opening_; }

 private:
  void start_row();
  void append(u64 number);

  bool is_json_;
  std::string opening_;
  std::string buffer_;
};

}  // namespace warpsieve::cli
