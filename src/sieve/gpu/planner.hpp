#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "kernels/sieve/sieve.hpp"
#include "sieve/engine.hpp"
#include "sieve/gpu/tuning.hpp"

namespace warpsieve::gpu {

/// How one chunk is sieved. Primes up to `visited_limit` are visited by every block, and those
/// from there to `sieving_limit` have their hits listed.
struct ChunkPlan {
  SegmentGrid grid;
  u32 visited_limit = 0;
  u32 sieving_limit = 0;

  bool tests_survivors = false;
  ListSharing sharing;

  u32 lists() const { return sharing.list_of(grid.segments()); }
  bool lists_hits() const { return visited_limit < sieving_limit; }
};

/// The sieving primes of a job: all up to `limit`, and those that blocks of bytes visit.
struct PrimeNeeds {
  u64 limit = 0;
  u32 visited_in_bytes = 0;
};

/// The kernel that can take any chunk.
constexpr Kernel usual_kernel(KernelChoice choice) {
  return choice == KernelChoice::kMod6 ? Kernel::kMod6Bytes : Kernel::kMod2310Bits;
}

u32 longest_segment(Kernel kernel, const DeviceLimits& limits);

/// Enough whole batches to hold every listed prime up to the limit. The few primes beyond it that
/// this takes in do no harm, so the host never needs an exact count.
u32 room_for_primes(u64 limit);

/// The tiers of a list that ends at `end`. `end_at` gives the end of the batches that hold its
/// primes up to a limit. `favours_listed_hits` moves warps from the small primes to those hits.
Tiers plan_tiers(Kernel kernel, u32 length, u32 end, const std::function<u32(u32 limit)>& end_at,
                 const DeviceLimits& limits, const Tuning& tuning,
                 bool favours_listed_hits = false);

/// What a slot needs for a plan's LayerPrimes.
u64 bytes_for_layer_primes(const ChunkPlan& plan);

/// What a slot needs for a grid's bits, beside its hits.
u64 bytes_for_bits(const SegmentGrid& grid);

/// The grid with the fewest segments that covers the range and still fills the device.
SegmentGrid plan_grid(Kernel kernel, Range range, const DeviceLimits& limits);

/// Chooses a job's method, and each chunk's size and kernel, by estimated cost.
class Planner {
 public:
  Planner(Range job, Need need, KernelChoice choice, const DeviceLimits& limits,
          const Tuning& tuning, u64 known_prime_limit);

  PrimeNeeds prime_needs() const;

  /// The largest prime that a block of this kernel may visit.
  u32 visited_limit(Kernel kernel) const;

  /// The memory for one chunk's hits and bits: what the job would like, and the least that will do.
  u64 wanted_slot_bytes() const;
  u64 least_slot_bytes() const;

  /// Whether the job is quicker with all of this memory in one slot than with a share in each.
  bool prefers_one_slot(u64 bytes) const;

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
  std::optional<ChunkPlan> cheapest_chunk(Kernel kernel, Range remaining) const;
  ChunkPlan plan_top() const;
  bool fits(const ChunkPlan& plan) const;
  u64 hit_bytes(const ChunkPlan& plan) const;
  u64 slot_bytes(const ChunkPlan& plan) const;
  double cost(const ChunkPlan& plan) const;
  double cost_per_number(const ChunkPlan& plan) const {
    return cost(plan) / plan.grid.range.width();
  }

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
