#pragma once

#include <optional>
#include <vector>

#include "engines/gpu/tuning.hpp"
#include "engines/options.hpp"
#include "sieve/sieve.hpp"

namespace warpsieve::gpu {

/// How one chunk is sieved. Primes up to `visited_limit` are visited by every block, and those
/// from there to `sieving_limit` have their hits listed.
struct ChunkPlan {
  SegmentGrid grid;
  u32 row_stride_limit = 0;
  u32 dense_limit = 0;
  u32 medium_limit = 0;
  u32 visited_limit = 0;
  u32 sieving_limit = 0;

  bool lists_hits() const { return visited_limit < sieving_limit; }
};

/// The grid with the fewest blocks that covers the range and still fills the device.
SegmentGrid plan_grid(Kernel kernel, Range range, const DeviceLimits& limits);

/// A plan in which every block visits all primes up to `sieving_limit`.
ChunkPlan plan_visits(const SegmentGrid& grid, u32 sieving_limit, const Tuning& tuning);

/// Chooses a job's method, and each chunk's size and kernel, by estimated cost.
class Planner {
 public:
  Planner(Range job, KernelChoice choice, const DeviceLimits& limits, const Tuning& tuning,
          u32 known_prime_limit);

  /// Whether the job is so narrow that it is only sieved lightly, and its survivors tested.
  bool tests_survivors() const { return tests_survivors_; }

  /// The largest sieving prime that the job may need.
  u32 sieving_limit() const { return sieving_limit(job_); }

  const std::vector<Kernel>& kernels() const { return kernels_; }

  /// The largest prime that a block of this kernel may visit.
  u32 visited_limit(Kernel kernel) const;

  /// The memory for one chunk's hits: what the job would like, and the least that will do.
  u64 wanted_hit_bytes() const;
  u64 least_hit_bytes() const;

  /// Keeps later chunks small enough for their hits to fit.
  void limit_hit_bytes(u64 bytes) { hit_budget_ = bytes; }

  /// For ranges above kSeedLimit. A chunk, and any part of one, can be planned.
  Range next_chunk(Range remaining) const;
  ChunkPlan plan(Range chunk) const;

 private:
  u32 sieving_limit(Range range) const;
  std::optional<ChunkPlan> plan_listing(const ChunkPlan& visiting) const;
  ChunkPlan plan_with(Kernel kernel, Range chunk) const;
  std::optional<Range> longest_chunk(Kernel kernel, Range remaining) const;
  bool fits(const ChunkPlan& plan) const;
  u64 hit_bytes(const ChunkPlan& plan) const;
  double cost(const ChunkPlan& plan) const;

  Range job_;
  DeviceLimits limits_;
  Tuning tuning_;
  bool tests_survivors_ = false;
  std::vector<Kernel> kernels_;
  u64 hit_budget_ = 0;
};

}  // namespace warpsieve::gpu
