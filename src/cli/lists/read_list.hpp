// Lists of numbers as people save them. docs/input.md has the rules.
#pragma once

#include <optional>
#include <string>

#include "math/folds/fold_result.hpp"

namespace warpsieve::lists {

struct ListFile {
  std::string path;  // "-" is standard input
  std::optional<std::string> column;
  std::function<void(std::string_view)> note;  // told of whatever is left out
};

/// Gives the sink the numbers in order, in batches. Throws RequestError, which names the line, at
/// anything that is not a number or could be read in two ways.
void read_list(const ListFile& file, const NumberSink& sink);

}  // namespace warpsieve::lists
