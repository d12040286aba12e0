// The lists of primes that the easy leaves and their tiles go through.
#pragma once

#include "formulas/gourdon/gpu/launchers.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve::gourdon::on_gpu {

template <class Sum>
DevicePrimes make_primes(const TermWork& work, const gpu::Context& context,
                         const Launcher<Sum>& launcher, Slab slab, gpu::StreamHandle stream) {
  return launcher.primes_of(
      work.lists<DeviceLists>(context.first_route, slab, {}, context.limits, stream), slab.last,
      context.limits, stream);
}

/// Cuts the primes in (low, high] into launches. Those up to the cube root each take some
/// divisions.
template <class Launch>
void for_each_prime_launch(const TermWork& work, const gpu::DeviceLimits& limits, u64 low, u64 high,
                           Launch launch) {
  const auto most = static_cast<u64>(1e7 * limits.strength() / relative_cost(work.weight())) + 1;
  for (u64 end = 0; low < high; low = end) {
    end = std::min(high, low + (low < work.plan.cube_root ? most : 100 * most));
    launch(low, end);
  }
}

}  // namespace warpsieve::gourdon::on_gpu
