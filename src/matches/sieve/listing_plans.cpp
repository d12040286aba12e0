// A GPU's plans for a complete sieve.
#include "kernels/patterns/list_roots.hpp"
#include "matches/sieve/planning.hpp"
#include "math/estimates.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::patterns {

bool Planner::can_list_roots(WheelSize wheel) const {
  const u64 turn = wheel.modulus / wheel.step;
  return size_ <= gpu::kMostListedMembers &&
         widest_stride_ <= gpu::kMostListedStride / wheel.step && turn >= gpu::kLeastListedTurn &&
         turn <= gpu::kMostListedTurn && wheel.classes <= machine_.listed_segments;
}

std::optional<Plan> Planner::listing_plan(WheelSize wheel, u64 most_depth) const {
  if (!can_list_roots(wheel) || root_ > std::min(most_depth, kDeepestSieve)) return std::nullopt;
  std::optional<Plan> best;
  for (const u32 stored : kStoredDepths) {
    const std::optional<Plan> plan =
        stored < root_ ? far_plan(wheel, stored) : near_plan(wheel, root_, spare_bytes_);
    if (plan && (!best || plan->seconds < best->seconds)) best = plan;
    if (stored >= root_) break;
  }
  return best;
}

double Planner::listed_hits(u64 after, u64 last) const {
  return size_ * density_.surviving(RootFilter::kLargestPrime) *
         sum_of_reciprocals(static_cast<double>(after), static_cast<double>(last));
}

std::optional<Plan> Planner::far_plan(WheelSize wheel, u32 stored) const {
  const u64 sieve_bytes = std::clamp(spare_bytes_ / 8, kLeastFarSieveBytes, kMostFarSieveBytes);
  if (4 * sieve_bytes > spare_bytes_) return std::nullopt;
  const u64 near_bytes = std::min(spare_bytes_ / 3, 2 * kMostHitBytes);
  std::optional<Plan> plan = near_plan(wheel, stored, near_bytes);
  if (!plan) return plan;

  const double hits = listed_hits(stored, root_);
  const auto primes = static_cast<double>(prime_count_bound(root_) - prime_count_bound(stored));
  const double making =
      1e-9 * (size_ * primes * kFarPrimeCost + static_cast<double>(root_) * kFarMakingCost) /
      machine_.strength();
  plan->seconds += 1e-9 * indices_.width() * hits * kFarHitCost / machine_.strength();

  // Each block of each launch ends each list on a part-filled quad.
  const double launches = static_cast<double>(root_) / static_cast<double>(4 * sieve_bytes) + 100;
  const u64 slack = gpu::Hits::bytes_for(0, gpu::FarRoots::kMostLists,
                                         static_cast<u32>(launches * machine_.workers / 2));
  const u64 taken = prime_store_bytes(stored) + plan->hit_bytes + sieve_bytes + slack +
                    kMostRootBytes / 8 +
                    2 * sizeof(u64) * (plan->batch_survivors * 5 / 4 + plan->chunk_matches * 9 / 8);
  if (taken >= spare_bytes_ / 16 * 15) return std::nullopt;
  const double margin = 1 + 1.0 / FarPlan::kMarginParts;
  const double bytes = kHitHeadroom * margin * hits * sizeof(u32);
  const auto step = static_cast<double>(wheel.step);
  const auto chunk = static_cast<double>(plan->chunk_width);
  const double widest = std::min(
      {static_cast<double>(std::min(spare_bytes_ / 16 * 15 - taken, kMostFarRootBytes - slack)) /
           bytes,
       step / margin *
           std::min(0x1p32 * std::min(gpu::FarRoots::kMostLists, machine_.listed_segments) / 2,
                    0.9 * gpu::kMostListedRoots * stored),
       std::max(chunk, making / kLeastShareOfFarPrimes / plan->seconds * indices_.width())});
  if (widest < chunk) return std::nullopt;

  // Sweeps are whole chunks, and all about as wide.
  const double most =
      std::min(std::floor(widest / chunk) * chunk, std::ceil(usage_.widest_stretch));
  const double sweeps = std::ceil(indices_.width() / most);
  const double width = std::min(std::ceil(indices_.width() / sweeps / chunk) * chunk, most);
  const double testing = 1e-9 * costs_at(plan->depth, false).per_index / machine_.workers;
  plan->listed_depth = root_;
  plan->sweep_width = static_cast<u64>(width);
  plan->far = {stored, static_cast<u64>(std::min(making / testing, width / 2)),
               static_cast<u64>(bytes * width) + slack, sieve_bytes};
  plan->seconds += sweeps * making;
  return plan;
}

std::optional<Plan> Planner::near_plan(WheelSize wheel, u64 depth, u64 spare_bytes) const {
  const double positions =
      std::min<double>(indices_.width() / wheel.modulus, machine_.longest_segment);
  // The cofactor of a listed prime must fit 64 bits.
  const u32 visited = std::max({static_cast<u32>(kListedAboveLengths * positions), kSeedLimit,
                                static_cast<u32>(greatest_ >> 63)});
  if (visited >= depth) return std::nullopt;
  const DepthCosts costs = costs_at(visited, true);

  const u64 slack = gpu::Hits::bytes_for(0, machine_.listed_segments, machine_.workers);
  const u64 taken = costs.bytes + prime_store_bytes(depth) + slack;
  if (taken >= spare_bytes / 2) return std::nullopt;
  const double bytes = kHitHeadroom * listed_hits(visited, root_) * sizeof(u32);
  const u64 most_bytes = std::min(spare_bytes / 4 * 3 - taken, kMostHitBytes);
  const double most_matches = std::min(spare_bytes_ / 128.0, machine_.costs.most_sorted_matches);
  const u64 layers = machine_.listed_segments / wheel.classes;
  Plan plan =
      plan_for(wheel, costs,
               std::min({static_cast<double>(most_bytes) / bytes,
                         costs.survivors > 0 ? most_matches / costs.survivors : 0x1p64,
                         static_cast<double>(gpu::kMostListedOffsets * wheel.step),
                         static_cast<double>(layers * wheel.modulus * machine_.longest_segment)}));

  const auto width = static_cast<double>(plan.chunk_width);
  const auto primes = static_cast<double>(prime_count_bound(depth) - prime_count_bound(visited));
  const double listing = indices_.width() * (listed_hits(visited, depth) * kListedHitCost +
                                             size_ * primes * kListedPrimeCost / width);
  plan.listed_depth = depth;
  plan.hit_bytes = static_cast<u64>(bytes * width) + slack;
  plan.batch_segments = machine_.listed_segments;
  plan.batch_survivors = static_cast<u64>(costs.survivors * width);
  plan.seconds += 1e-9 * (kListingStartCost + listing / machine_.strength());
  return plan;
}

}  // namespace warpsieve::patterns
