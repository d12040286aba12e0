// The u64 and npy files that `list` writes.
#pragma once

#include "cli/lists/source.hpp"

namespace warpsieve::lists {

bool is_npy(const Source& source);

void read_npy(Source& source, const NumberSink& sink);

/// Such a file has no mark, so one that is not named *.u64 must have neighbours close together.
void read_u64(Source& source, const NumberSink& sink);

}  // namespace warpsieve::lists
