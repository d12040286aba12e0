#pragma once

#include "kernels/runtime/memory.hpp"
#include "kernels/sieve/list_hits.hpp"
#include "sieve/gpu/planner.hpp"

namespace warpsieve::gpu {

/// The sieving primes on the device. The sieve makes them itself, and they outlive a job.
class PrimeStore {
 public:
  PrimeStore(const DeviceLimits& limits, const Tuning& tuning) : limits_(limits), tuning_(tuning) {}

  /// All primes up to here are held.
  u64 limit() const { return limit_; }

  u64 bytes() const;

  /// What bytes() will be at most after prepare(), and what that call needs besides for a moment.
  u64 bytes_for(const PrimeNeeds& needs) const;
  u64 working_bytes_for(const PrimeNeeds& needs) const;

  /// Makes whatever the job needs and the store lacks, and waits for it.
  void prepare(const PrimeNeeds& needs, const Stream& stream);

  /// The launch that visits the plan's primes. It has no hits yet. Any LayerPrimes are made at
  /// `room`.
  SieveLaunch start_launch(const ChunkPlan& plan, void* room, StreamHandle stream) const;
  LargePrimes listed_primes(const ChunkPlan& plan) const;

  /// Whole batches that hold the primes up to `limit`, and perhaps a few more.
  u32 count_up_to(u64 limit) const;
  PackedPrimes packed() const { return {half_gaps_.data(), group_bases_.data()}; }

 private:
  void start_with_seeds(u64 limit, const Stream& stream);
  void extend_to(u64 limit, const Stream& stream);
  DeviceBuffer<SievingPrime> prepare_for(Kernel kernel, u32 count, const Stream& stream) const;
  SieveLaunch launch_for(const ChunkPlan& plan, const SievingPrime* primes) const;
  SegmentGrid grid_between(u64 held, u64 limit) const;

  DeviceLimits limits_;
  Tuning tuning_;
  u64 limit_ = 0;
  u32 size_ = 0;  // in whole batches
  ListEnd end_;
  DeviceBuffer<u8> half_gaps_;
  DeviceBuffer<u32> group_bases_;
  DeviceBuffer<SievingPrime> visited_in_bytes_;
};

}  // namespace warpsieve::gpu
