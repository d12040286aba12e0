#pragma once

#include <array>

#include "math/integers.hpp"

namespace warpsieve::cpu {

/// Each ladder's step waits for the one before, so several take turns.
using LucasGroup = std::array<u64, 4>;

/// Bit i is set if number i passes the Lucas test. All must have passed the strong test to base 2.
u32 lucas_passers(const LucasGroup& numbers);

}  // namespace warpsieve::cpu
