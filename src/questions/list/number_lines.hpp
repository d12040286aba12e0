#pragma once

#include "platform/ordered_output.hpp"

namespace warpsieve {

/// Writes ascending numbers as decimal lines: one to a line, or `per_line` of them as "(11, 13)".
class NumberLines {
 public:
  NumberLines(u32 per_line, u32 threads);

  /// Takes whole lines.
  void write(std::span<const u64> numbers, const files::ByteSink& sink);
  void write(std::span<const u128> numbers, const files::ByteSink& sink);

 private:
  template <class Number>
  void write_pieces(std::span<const Number> numbers, const files::ByteSink& sink);

  u32 per_line_;
  u32 threads_;
  OrderedOutput text_;
};

}  // namespace warpsieve
