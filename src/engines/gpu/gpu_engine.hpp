#pragma once

#include <map>
#include <optional>
#include <vector>

#include "engines/engine.hpp"
#include "engines/gpu/lane.hpp"

namespace warpsieve::gpu {

/// Sieves on the current device, within the given limits.
class GpuEngine final : public Engine {
 public:
  GpuEngine(const EngineOptions& options, const DeviceLimits& limits, const Tuning& tuning = {});

  std::string name() const override { return "gpu"; }
  std::string kernel() const override;
  void prepare(Range job) override;
  Range next_chunk(Range remaining) const override;
  Pending<u64> count(Range chunk) override;

  /// The device memory held between jobs.
  u64 device_bytes() const;

  /// How often a chunk was halved because its hits did not fit.
  u64 split_chunks() const { return split_chunks_; }

 private:
  u64 affordable_hit_bytes() const;
  void start_count(Lane& lane, Range chunk);
  u64 finish_count(Lane& lane, Range chunk);

  EngineOptions options_;
  DeviceLimits limits_;
  Tuning tuning_;
  PrimeStore primes_;
  Planner planner_;
  std::vector<Lane> lanes_;
  u64 chunks_started_ = 0;
  u64 split_chunks_ = 0;
  std::map<Kernel, double> width_by_kernel_;
};

}  // namespace warpsieve::gpu
