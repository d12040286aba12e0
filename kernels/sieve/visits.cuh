// How a block finds each sieving prime's first multiple in its segment. Both ways offer:
//   visits[index]  a prime of the list, and that multiple's position
//   kInFlight      how many primes a thread should read at once
#pragma once

#include "kernels/sieve/layer_prime.hpp"
#include "kernels/sieve/progression.cuh"

namespace warpsieve::gpu {

struct Visit {
  u32 prime = 0;
  u32 hit = 0;
};

/// From a list that serves any segment. It holds SievingPrimes, or a pattern's roots.
template <class List>
struct ListVisits {
  static constexpr u32 kInFlight = 4;

  const List& list;
  u64 first_number;

  __device__ Visit operator[](u32 index) const {
    const auto held = list[index];
    return {held.value(), held.first_hit(first_number)};
  }
};

/// From the list of the segment's own layer.
struct LayerVisits {
  static constexpr u32 kInFlight = 8;

  const LayerPrime* list;
  LayerPrime::Class wheel_class;

  __device__ Visit operator[](u32 index) const {
    const LayerPrime held = list[index];
    return {held.value(), held.first_hit(wheel_class)};
  }
};

template <class Wheel>
__device__ auto visits_of(const SieveLaunch& sieve, const Progression& progression) {
  if constexpr (has_layer_primes(Kernel{Wheel::kModulus})) {
    return LayerVisits{sieve.layer_primes + progression.index / Wheel::kClasses * sieve.tiers.end,
                       {kResidues<Wheel>[progression.index % Wheel::kClasses], Wheel::kModulus}};
  } else {
    return ListVisits<const SievingPrime*>{sieve.primes, progression.first};
  }
}

}  // namespace warpsieve::gpu
