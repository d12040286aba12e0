#pragma once

#include "matches/sieve/gpu/far_lister.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve::patterns {

/// Lists the roots of the primes between a plan's two depths, for one chunk at a time.
class RootLister {
 public:
  /// The context and the store, which holds the near primes, must outlive this.
  RootLister(gpu::Context& context, const gpu::PrimeStore& store, const SieveTables& tables,
             const Plan& plan, const gpu::Stream& stream);

  /// Makes sure of the far roots of a chunk, which lies among the `wanted` indices. Returns false
  /// if so few of those are left that tests are quicker.
  bool reach(Range chunk, Range wanted, const gpu::Stream& stream);

  /// Queues the listing of a chunk that has been reached. `*have_overflowed` starts at zero.
  gpu::Hits list(const Batch& batch, u32* have_overflowed, const gpu::Stream& stream) const;

 private:
  void upload_classes(const PatternWheel& wheel, const gpu::Stream& stream);
  void upload_filter(const gpu::Stream& stream);
  void upload_inverses(const gpu::Stream& stream);

  // The t of the first index from this one on that can match.
  u64 step_from(u64 index) const { return index / step_ + (index % step_ > origin_ ? 1 : 0); }
  gpu::RootListing listing_for(Range indices) const;

  gpu::Context& context_;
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

  u64 sweep_width_;
  FarPlan far_plan_;
  std::optional<FarLister> far_;
  std::optional<Range> sweep_;  // whose far roots are listed
};

}  // namespace warpsieve::patterns
