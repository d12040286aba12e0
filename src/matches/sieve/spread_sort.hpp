#pragma once

#include <vector>

#include "math/range.hpp"

namespace warpsieve::patterns {

/// Sorts fewer than 2^32 values of a range. It is quick if they are spread almost evenly, as
/// matches are. `scratch` is the caller's so that its pages serve again.
void sort_spread(Range range, std::vector<u64>& values, std::vector<u64>& scratch, u32 threads);

}  // namespace warpsieve::patterns
