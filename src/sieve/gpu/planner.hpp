#pragma once

#include <map>
#include <optional>
#include <vector>

#include "kernels/sieve/sieve.hpp"
#include "sieve/engine.hpp"
#include "sieve/gpu/tuning.hpp"
#include "sieve/options.hpp"

namespace warpsieve::gpu {

/// How one chunk is sieved. Primes up to `visited_limit` are visited by every block, and those
/// from there to `sieving_limit` have their hits listed.
struct ChunkPlan {
  SegmentGrid grid;
  u32 dense_limit = 0;
  u32 medium_limit = 0;
  u32 visited_limit = 0;
  u32 sieving_limit = 0;

  bool tests_survivors = false;

  bool lists_hits() const { return visited_limit < sieving_limit; }
};

/// The sieving primes of a job: all up to `limit`, and those that each kernel's blocks visit.
struct PrimeNeeds {
  u64 limit = 0;
  std::map<Kernel, u32> visited_limits;
};

/// The kernel that can take any chunk.
constexpr Kernel usual_kernel(KernelChoice choice) {
  return choice == KernelChoice::kMod6 ? Kernel::kMod6Bytes : Kernel::kMod2310Bits;
}

u32 longest_segment(Kernel kernel, const DeviceLimits& limits);

/// The warps of a block that begin with the small primes.
u32 dense_warps(const DeviceLimits& limits, const Tuning& tuning);

/// What a slot needs for a grid's bits, beside its hits.
u64 bytes_for_bits(const SegmentGrid& grid);

/// The grid with the fewest segments that covers the range and still fills the device.
SegmentGrid plan_grid(Kernel kernel, Range range, const DeviceLimits& limits);

/// A plan in which every block visits all primes up to `sieving_limit`.
ChunkPlan plan_visits(const SegmentGrid& grid, u32 sieving_limit, const Tuning& tuning);

/// Chooses a job's method, and each chunk's size and kernel, by estimated cost.
class Planner {
 public:
  Planner(Range job, Need need, KernelChoice choice, const DeviceLimits& limits,
          const Tuning& tuning, u64 known_prime_limit);

  PrimeNeeds prime_needs() const;

  const std::vector<Kernel>& kernels() const { return kernels_; }

  /// The largest prime that a block of this kernel may visit.
  u32 visited_limit(Kernel kernel) const;

  /// The memory for one chunk's hits and bits: what the job would like, and the least that will do.
  u64 wanted_slot_bytes() const;
  u64 least_slot_bytes() const;

  /// Keeps later chunks small enough to fit.
  void limit_slot_bytes(u64 bytes) { slot_budget_ = bytes; }

  /// For ranges above kSeedLimit. A chunk, and any part of one, can be planned.
  Range next_chunk(Range remaining) const;
  ChunkPlan plan(Range chunk) const;

 private:
  u32 sieving_limit() const { return sieving_limit(job_); }
  u32 sieving_limit(Range range) const;
  std::optional<ChunkPlan> plan_listing(const ChunkPlan& visiting) const;
  ChunkPlan plan_with(Kernel kernel, Range chunk) const;
  std::optional<Range> longest_chunk(Kernel kernel, Range remaining) const;
  bool fits(const ChunkPlan& plan) const;
  u64 hit_bytes(const ChunkPlan& plan) const;
  u64 slot_bytes(const ChunkPlan& plan) const;
  double cost(const ChunkPlan& plan) const;

  Range job_;
  Need need_;
  DeviceLimits limits_;
  Tuning tuning_;
  bool tests_survivors_ = false;  // a narrow job is only sieved lightly
  std::vector<Kernel> kernels_;
  u64 width_limit_ = 0;  // for chunks with listed hits, or with bits
  u64 slot_budget_ = 0;
};

}  // namespace warpsieve::gpu
