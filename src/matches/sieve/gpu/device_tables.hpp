#pragma once

#include "kernels/patterns/pattern_sieve.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "sieve/gpu/context.hpp"

namespace warpsieve::patterns {

/// A plan's tables on a GPU.
class DeviceTables {
 public:
  /// The context must outlive this. The store holds the primes up to the plan's depth.
  DeviceTables(const gpu::Context& context, const gpu::PrimeStore& store, const SieveTables& tables,
               const Plan& plan, const gpu::Stream& stream);

  static u64 bytes_for(const SieveTables& tables, const Plan& plan);

  /// It has no hits yet, and no counter.
  gpu::PatternLaunch launch_for(const Batch& batch) const;

 private:
  void upload_small_roots(const SieveTables& tables, const gpu::Stream& stream);

  const gpu::Context& context_;
  gpu::RootRecipe recipe_;
  gpu::DeviceBuffer<u64> residues_;
  gpu::DeviceBuffer<SievingPrime> primes_;
  gpu::DeviceBuffer<u32> phases_;
  gpu::DeviceBuffer<gpu::WordTable> word_tables_;
  gpu::DeviceBuffer<gpu::WordTable::Entry> entries_;
};

}  // namespace warpsieve::patterns
