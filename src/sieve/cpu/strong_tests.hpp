#pragma once

#include <array>

#include "math/integers.hpp"

namespace warpsieve::cpu {

/// So many numbers keep the multiplier busy while each waits for its last product.
template <class Word>
inline constexpr u32 kStrongGroupSize = 64 / sizeof(Word);

template <class Word>
using StrongGroup = std::array<Word, kStrongGroupSize<Word>>;

/// Bit i is set if number i passes the strong test to base 2. All must be odd and above 1.
u32 strong_passers(const StrongGroup<u64>& numbers);
u32 strong_passers(const StrongGroup<u128>& numbers);

}  // namespace warpsieve::cpu
