#pragma once

#include "formulas/gourdon/gpu/easy_primes.hpp"
#include "formulas/gourdon/tiles.hpp"

namespace warpsieve::gourdon::on_gpu {

/// The Processor of a TileTerm.
template <class Sum>
class DeviceTiles {
 public:
  using Primes = DevicePrimes;

  DeviceTiles(const TermWork& work, gpu::Context& context)
      : work_(work), context_(context), launcher_(work, context.limits, stream_.handle()) {
    const u64 bytes = easy_list_bytes(work.plan.parameters, work.weight());
    if (bytes + context.kept_bytes() > usable_gpu_bytes(context, bytes)) context.free_kept_memory();
  }

  DevicePrimes make(Slab slab) const {
    return make_primes(work_, context_, launcher_, slab, stream_.handle());
  }

  Sum sum(const EasyTile& tile) const {
    const gpu::EasyTables tables{work_.plan.parameters, work_.plan.cube_root, tile};
    const gpu::Records records = launcher_.start(sums_.data(), 0, 0, stream_.handle());
    const Slab slab = tile.primes.slab;
    for_each_prime_launch(work_, context_.limits, slab.after, slab.last, [&](u64 low, u64 high) {
      launcher_.constants(tables, low, high, records, context_.limits, stream_.handle());
    });
    return launcher_.download(records, stream_.handle());
  }

  auto total_of(const PrimeList& list) const { return launcher_.total_of(list, stream_.handle()); }

 private:
  TermWork work_;
  const gpu::Context& context_;
  gpu::Stream stream_;
  Launcher<Sum> launcher_;
  gpu::DeviceBuffer<u8> sums_{kMostClasses * sizeof(WideSum)};
};

}  // namespace warpsieve::gourdon::on_gpu
