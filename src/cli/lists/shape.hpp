// Working out from a list's first lines where its numbers are.
#pragma once

#include "cli/lists/cells.hpp"
#include "cli/lists/text_lines.hpp"

namespace warpsieve::lists {

struct Shape {
  std::size_t title_lines = 0;

  /// With no column, every number of every line is taken.
  std::optional<std::size_t> column;
  char delimiter = kBlanks;
  std::size_t columns = 0;  // that a line may have; 0 for any
  bool first_numbers_rows = false;

  /// The separators that are not known to separate, and so might group digits.
  std::string doubtful_separators;
};

/// A fault in one line. The reader adds the file's name.
struct LineFault {
  u64 line;
  std::string cause;
};

/// `sample` has no comments and no empty lines. `column` is the user's choice: a name, a number
/// from 1, or "all". Throws LineFault.
Shape find_shape(std::span<const Line> sample, const std::optional<std::string>& column);

/// Throws LineFault if the line has what may be one number in groups, or several.
void refuse_doubtful_groups(const Line& line, const Shape& shape);

}  // namespace warpsieve::lists
