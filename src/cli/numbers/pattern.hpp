#pragma once

#include <string_view>
#include <vector>

#include "warpsieve/types.hpp"

namespace warpsieve::numbers {

/// Members such as `2n+1`, `n*2+1`, `6k-1` or `4`, with commas between them. A bare number b means
/// n + b. Throws RequestError with the cause.
std::vector<LinearForm> parse_pattern(std::string_view text);

}  // namespace warpsieve::numbers
