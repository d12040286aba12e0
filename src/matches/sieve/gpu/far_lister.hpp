#pragma once

#include "kernels/patterns/list_roots.hpp"
#include "matches/sieve/planner.hpp"
#include "sieve/gpu/gpu_sieve.hpp"

namespace warpsieve::patterns {

/// Makes the primes beyond a plan's stored depth for one sweep after another, and keeps their
/// roots.
class FarLister {
 public:
  /// The context must outlive this.
  FarLister(gpu::Context& context, const Plan& plan);

  /// Lists the roots of a sweep, and waits for that. Returns false if they had no room. Throws
  /// WrongResult if the primes are not those of the sweep before.
  bool list(const gpu::RootListing& sweep);

  const gpu::FarRoots& roots() const { return roots_; }

 private:
  gpu::Context& context_;
  Range primes_;
  gpu::GpuSieve sieve_;
  gpu::DeviceBuffer<u8> lists_;
  gpu::DeviceBuffer<u64> count_{1};
  gpu::FarRoots roots_;
  std::optional<u64> earlier_count_;
};

}  // namespace warpsieve::patterns
