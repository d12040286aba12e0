#pragma once

#include <array>

#include "math/integers.hpp"

namespace warpsieve::cpu {

/// So many numbers keep the multiplier busy while each waits for its last product.
using StrongGroup = std::array<u64, 8>;

/// Bit i is set if number i passes the strong test to base 2. All must be odd and above 1.
u32 strong_passers(const StrongGroup& numbers);

}  // namespace warpsieve::cpu
