#include "engines/cpu/cpu_engine.hpp"

#include <omp.h>

#include "math/primality.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::cpu {
namespace {

// Below this width, large pre-sieve tables take longer to build than they save.
constexpr double kLeastWidthForTables = 3e7;
constexpr u32 kSmallPresieveLimit = 23;

u64 count_tested(const Segment& segment) {
  u64 count = 0;
  segment.for_each_survivor([&](u64 number) { count += is_prime(number) ? 1 : 0; });
  return count;
}

}  // namespace

TierLimits CpuEngine::tier_limits(u32 limit, double width) const {
  return {width < kLeastWidthForTables ? kSmallPresieveLimit : path_.presieve_limit,
          tuning_.dense_limit, limit};
}

// With a wheel of 2 there is one progression, and so the primes come in order.
std::vector<u32> CpuEngine::primes_up_to(u32 limit) {
  std::vector<u32> primes;
  primes.reserve(prime_count_bound(std::max(limit, kSeedLimit)));
  primes.assign(seed_primes().begin(), seed_primes().end());
  if (limit <= kSeedLimit) return primes;

  const u32 root = square_root(limit);
  const WheelPrimes seeds = make_wheel_primes(2, seed_primes(), tier_limits(root, limit), 1);
  const auto grid = SegmentGrid::covering({kSeedLimit + 1, limit}, 2, 8 * tuning_.segment_bytes, 1);
  for (u32 layer = 0; layer < grid.layers; ++layer) {
    segments_.front().sieve(grid.progression(1, layer), seeds, root);
    segments_.front().for_each_survivor(
        [&](u64 prime) { primes.push_back(static_cast<u32>(prime)); });
  }
  return primes;
}

void CpuEngine::prepare(Range job) {
  plan_ = plan_job(job, threads_, memory_cap_, tuning_);
  large_primes_.reset();
  segments_.clear();
  if (job.stop <= kSeedLimit) return;

  for (u32 thread = 0; thread < plan_.threads; ++thread) segments_.emplace_back(path_, tuning_);
  primes_ = {};
  primes_ = make_wheel_primes(plan_.modulus, primes_up_to(plan_.visited_limit),
                              tier_limits(plan_.visited_limit, job.width()), plan_.threads);
  if (plan_.uses_buckets())
    large_primes_.emplace(plan_.bitmap_bytes, plan_.threads, path_, tuning_);
}

Range CpuEngine::next_chunk(Range remaining) const {
  return cpu::next_chunk(clear_of_sieving_primes(remaining), plan_);
}

Pending<u64> CpuEngine::count(Range chunk) {
  if (chunk.stop <= kSeedLimit) return [chunk] { return seed_primes(chunk).size(); };
  return [this, chunk] { return sieve_and_count(chunk); };
}

u64 CpuEngine::sieve_and_count(Range chunk) {
  const SegmentGrid grid = plan_grid(chunk, plan_, tuning_);
  const u32 limit = std::min(square_root(chunk.stop), plan_.sieving_limit);
  LargePrimes* const large =
      large_primes_ && limit > plan_.visited_limit ? &*large_primes_ : nullptr;
  if (large != nullptr) large->mark(grid, {plan_.visited_limit + u64{1}, limit}, segments_);

  u64 total = 0;
#pragma omp parallel for schedule(dynamic) num_threads(plan_.threads) reduction(+ : total)
  for (u32 index = 0; index < grid.segments(); ++index) {
    const u32 wheel_class = index / grid.layers;
    const u32 layer = index % grid.layers;
    Segment& segment = segments_[omp_get_thread_num()];
    segment.sieve(grid.progression(primes_.residues[wheel_class], layer), primes_, limit);
    if (large != nullptr) segment.absorb(large->marks_of(grid, wheel_class, layer));
    total += plan_.tests_survivors ? count_tested(segment) : segment.count_survivors();
  }
  return total;
}

}  // namespace warpsieve::cpu
