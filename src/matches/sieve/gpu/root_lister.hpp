#pragma once

#include "kernels/patterns/list_roots.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve::patterns {

/// Lists the roots of the primes between a plan's two depths, for one chunk at a time.
class RootLister {
 public:
  /// The limits and the store, which holds those primes, must outlive this.
  RootLister(const gpu::DeviceLimits& limits, const gpu::PrimeStore& store,
             const SieveTables& tables, const Plan& plan, const gpu::Stream& stream);

  /// Queues the listing. `*have_overflowed` starts at zero.
  gpu::Hits list(const Batch& batch, u32* have_overflowed, const gpu::Stream& stream) const;

 private:
  void upload_classes(const PatternWheel& wheel, const gpu::Stream& stream);
  void upload_filter(const gpu::Stream& stream);
  void upload_inverses(const gpu::Stream& stream);

  const gpu::DeviceLimits& limits_;
  const gpu::PrimeStore& store_;
  u32 first_listed_;  // in the store of primes

  // The indices that can match are origin + step·t. The members and the listing count t from 0.
  u64 origin_ = 0;
  u64 step_;
  Members members_;
  gpu::RootListing listing_;

  gpu::DeviceBuffer<u16> classes_;
  gpu::DeviceBuffer<RootFilter> filter_;
  gpu::DeviceBuffer<u16> inverses_;
  gpu::DeviceBuffer<u8> hit_lists_;
};

}  // namespace warpsieve::patterns
