#pragma once

#include <array>

#include "math/integers.hpp"

namespace warpsieve::cpu {

/// Bit i of plane k becomes bit k of byte i. Writes 8 · `plane_bytes` bytes.
void interleave_planes(const std::array<u8*, 8>& planes, u64 plane_bytes, u8* out);

}  // namespace warpsieve::cpu
