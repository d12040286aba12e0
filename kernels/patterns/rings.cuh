#pragma once

#include "math/primality/is_prime.hpp"

namespace warpsieve::gpu {

/// Calls `use<Ring>()` with the arithmetic of the fewest limbs that hold `greatest`.
template <class Use>
void with_ring(u128 greatest, Use use) {
  if (greatest <= kMaxU64) return use.template operator()<Montgomery>();
  if (greatest >> LooseMontgomery<3>::kModulusBits == 0)
    return use.template operator()<LooseMontgomery<3>>();
  if (greatest >> LooseMontgomery<4>::kModulusBits == 0)
    return use.template operator()<LooseMontgomery<4>>();
  use.template operator()<LooseMontgomery<5>>();
}

}  // namespace warpsieve::gpu
