#pragma once

#include "math/integers.hpp"

namespace warpsieve::patterns {

/// One member of a pattern, as a function of the index that is sieved.
struct Member {
  u128 first = 0;
  u128 stride = 0;

  constexpr u128 at(u64 index) const { return first + stride * index; }
  constexpr bool operator==(const Member&) const = default;
};

}  // namespace warpsieve::patterns
