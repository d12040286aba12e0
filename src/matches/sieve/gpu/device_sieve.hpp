#pragma once

#include "kernels/patterns/pattern_sieve.hpp"
#include "matches/sieve/gpu/root_lister.hpp"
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

/// What a GPU keeps for a plan, whatever becomes of the survivors.
class DeviceSieve {
 public:
  /// What a launch counts. It starts at zero.
  struct Counters {
    u64 segments_done;
    u64 checksum;
    u32 hits_have_overflowed;
  };

  /// The context must outlive this. `other_bytes` are left for the caller.
  DeviceSieve(gpu::Context& context, const SieveTables& tables, const Plan& plan, u64 other_bytes);

  gpu::StreamHandle stream() const { return stream_.handle(); }

  gpu::Downloader& downloader() const { return workspace_->downloader(); }
  bool lists_roots(const Batch& batch) const { return batch.depth > visited_depth_; }

  /// As RootLister::reach(), for any plan.
  bool reach(Range chunk, Range wanted) {
    return !lister_ || lister_->reach(chunk, wanted, stream_);
  }

  u32 visited_depth() const { return visited_depth_; }

  /// Queues the listing of roots, if there is one, and returns the launch that must follow it.
  gpu::PatternLaunch start(const Batch& batch, Counters* on_device) const;

  /// Whether all listed roots had room. Throws WrongResult if a segment was lost.
  static bool is_whole(const gpu::PatternLaunch& launch, const Counters& counted);

 private:
  gpu::Context& context_;
  u32 visited_depth_;
  gpu::Stream stream_;
  std::shared_ptr<gpu::Workspace> workspace_;
  DeviceTables tables_;
  std::optional<RootLister> lister_;
};

}  // namespace warpsieve::patterns
