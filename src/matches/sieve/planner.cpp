#include "matches/sieve/planner.hpp"

#include <cmath>
#include <numbers>

#include "matches/sieve/planning.hpp"
#include "math/estimates.hpp"
#include "math/primality/is_prime.hpp"
#include "math/seed_primes.hpp"
#include "math/sieving_prime.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::patterns {
namespace {

// The sieve needs odd primes, so even the smallest wheel has 2, if that has a root.
std::vector<WheelSize> possible_wheels(const Density& density) {
  std::vector<WheelSize> wheels(1);
  for (const auto [prime, roots] : density.small_primes()) {
    const WheelSize last = wheels.back();
    const WheelSize next{prime, last.modulus * prime, last.classes * (prime - roots),
                         last.step * (prime - roots == 1 ? prime : 1)};
    if (prime >= kLeastDepth || next.modulus > kLargestWheel || next.classes > kMostClasses) break;
    if (prime == 2) wheels.clear();
    wheels.push_back(next);
  }
  return wheels;
}

// The share of the indices that match in the first chunk of a list, which is the densest.
double densest_matching(const Density& density, Range indices, double most_sorted) {
  double share = density.matches_in(indices) / indices.width();
  for (int step = 0; step < 2 && share * indices.width() > most_sorted; ++step) {
    const Range chunk = indices.first(static_cast<u64>(most_sorted / share));
    share = density.matches_in(chunk) / chunk.width();
  }
  return share;
}

constexpr u64 kLeastSpareBytes = kMiB;

}  // namespace

Planner::Planner(const Members& members, Range indices, Usage usage, const Machine& machine)
    : members_(members),
      indices_(indices),
      usage_(usage),
      machine_(machine),
      density_(members),
      widest_stride_(std::ranges::max(members, {}, &Member::stride).stride),
      size_(static_cast<double>(members.size())),
      greatest_(members.greatest_at(indices.stop)),
      root_(wide_square_root(greatest_)),
      matching_(density_.matches_in(indices) / indices.width()),
      most_matching_(densest_matching(density_, indices, machine.costs.most_sorted_matches)),
      spare_bytes_(std::min(machine.memory_cap.value_or(kMaxU64), machine.usable_bytes) /
                   usage.sieves) {
  const u64 least = machine.least_bytes + usage.cell_bytes + usage.table.size() +
                    usage.reserved_bytes / usage.sieves;
  require_within_cap(usage.sieves * (least + kLeastSpareBytes), machine.memory_cap);
  spare_bytes_ = std::max(spare_bytes_, least + kLeastSpareBytes) - least;
}

Plan Planner::best(u64 most_depth, u32 avoided_wheel) const {
  std::vector<WheelSize> wheels = possible_wheels(density_);
  if (wheels.size() > 1)
    std::erase_if(wheels, [&](WheelSize wheel) { return wheel.limit == avoided_wheel; });
  if (machine_.cpu_tuning && usage_.plane_bytes != 0) {
    std::erase_if(wheels, [](WheelSize wheel) { return wheel.limit > kCpuPlaneWheelLimit; });
    wheels = {wheels.back()};
  }
  const auto deepest = static_cast<u32>(
      std::clamp<u64>(root_, kLeastDepth, std::min<u64>(most_depth, kMostVisitedDepth)));
  std::optional<Plan> best;
  // Planes need a complete sieve. A CPU can list all roots beyond those of the seed primes.
  const u32 least_for_planes = machine_.cpu_tuning ? std::min(deepest, kSeedLimit) : deepest;
  for (u32 depth = usage_.plane_bytes != 0 ? least_for_planes : kLeastDepth;;
       depth = std::min(2 * depth, deepest)) {
    const DepthCosts costs = costs_at(depth, depth >= root_);
    if (best && costs.bytes > std::min(spare_bytes_ / 2, kMostRootBytes)) break;
    for (const WheelSize wheel : wheels) {
      if (best && wheel.classes * sizeof(u64) > spare_bytes_ / 8) break;
      const Plan plan = plan_for(wheel, costs, ClassGrid::kWidestChunk);
      if (!best || plan.seconds < best->seconds) best = plan;
    }
    if (depth == deepest) break;
  }
  for (const WheelSize wheel : wheels) {
    const std::optional<Plan> plan =
        machine_.cpu_tuning ? bitmap_plan(wheel, most_depth) : listing_plan(wheel, most_depth);
    const bool is_needed = usage_.plane_bytes != 0 && best->deepest() < root_;
    if (plan && (is_needed || plan->seconds < best->seconds)) best = plan;
  }
  return *best;
}

DepthCosts Planner::costs_at(u32 depth, bool is_complete) const {
  const Costs& costs = machine_.costs;
  const u32 table_limit = std::clamp(static_cast<u32>(machine_.table_limit_per_member * size_),
                                     kLeastTableLimit, std::min(depth, machine_.most_table_limit));
  const auto tabled = static_cast<double>(prime_count_bound(table_limit));
  const auto primes = static_cast<double>(prime_count_bound(depth));
  const double dense_limit = std::clamp(machine_.dense_limit, table_limit, depth);
  const double marking = costs.dense_mark * sum_of_reciprocals(table_limit, dense_limit) +
                         costs.sparse_mark * sum_of_reciprocals(dense_limit, depth);

  const double logarithm = std::log(static_cast<double>(greatest_));
  const double prime_share = std::exp(std::numbers::egamma) * std::log(depth) / logarithm;
  const double strong_tests = std::min(size_, 1 / (1 - std::min(prime_share, 0.9)));
  const double survivors = density_.surviving(depth);
  const bool takes_bases = greatest_ > kMaxU64 && greatest_ < kFirstUnproved;
  const double final_test = takes_bases ? kTestsForProof * costs.strong_test : costs.lucas_test;
  const double testing =
      (survivors * strong_tests * costs.strong_test + matching_ * size_ * final_test) *
      costs.test_factor(greatest_);

  const bool collects = usage_.lists || usage_.has_bins || (usage_.sums && greatest_ > kMaxU64);
  return {.depth = depth,
          .table_limit = table_limit,
          .visits = costs.visit * size_ * (primes - tabled),
          .per_position = costs.position + costs.table * tabled + size_ * marking,
          .per_index = is_complete ? 0 : testing,
          .survivors = !is_complete ? survivors
                       : collects   ? most_matching_
                                    : 0,
          .setup = primes * costs.prime_setup,
          .bytes = static_cast<u64>(primes * (sizeof(SievingPrime) + sizeof(u32) * (size_ + 1)))};
}

u64 Planner::chunk_width_for(WheelSize wheel, double per_position, double widest) const {
  const double per_second = 1e9 * machine_.workers / (per_position * wheel.share());
  const double layer = static_cast<double>(wheel.modulus) * machine_.longest_segment;
  const double width_in_time =
      usage_.lists
          ? std::min(
                kListChunkSeconds * per_second,
                std::min(machine_.costs.most_sorted_matches, spare_bytes_ / 128.0) / most_matching_)
          : std::clamp(layer, kCountChunkSeconds * per_second, kMostCountChunkSeconds * per_second);
  if (usage_.plane_bytes != 0)
    widest = std::min(widest, 7 * static_cast<double>(usage_.plane_bytes) / wheel.share());
  double width = std::min(width_in_time, widest);
  if (width > layer) width = std::floor(width / layer) * layer;
  return static_cast<u64>(
      std::max(std::min({width, indices_.width(), std::ceil(usage_.widest_stretch)}), 1.0));
}

double Planner::visited_share(const DepthCosts& costs, const ClassGrid& grid) const {
  const u64 span = indices_.stop - indices_.start;
  const u64 typical = indices_.start + span / 2 + std::min(grid.last_index(0), span) / 2;
  return std::min(
      static_cast<double>(wide_square_root(members_.greatest_at(typical))) / costs.depth, 1.0);
}

Plan Planner::plan_for(WheelSize wheel, const DepthCosts& costs, double widest) const {
  const double per_position = costs.per_position + costs.per_index / wheel.share();
  const u64 width = chunk_width_for(wheel, per_position, widest);
  const ClassGrid grid = ClassGrid::covering({0, width - 1}, wheel.modulus, wheel.classes,
                                             machine_.longest_segment, machine_.workers);
  const double per_segment = machine_.costs.segment + costs.visits * visited_share(costs, grid) +
                             per_position * grid.length;
  const double chunks = indices_.width() / static_cast<double>(width);
  const double sieving = chunks * divide_up(grid.segments(), machine_.workers) * per_segment;
  const double per_match = usage_.lists      ? machine_.costs.sorted_match
                           : usage_.has_bins ? machine_.costs.reduced_match / machine_.workers
                                             : 0;
  const double passing_on = matching_ * indices_.width() * per_match;

  const double survivors = costs.survivors / wheel.share() * grid.length;
  const double most_survivors = std::min(kMostBatchSurvivors, spare_bytes_ / 64);
  double batch = std::min(machine_.workers * std::ceil(1e9 * machine_.batch_seconds / per_segment),
                          most_survivors / (survivors + 1));
  if (batch > machine_.workers) batch = std::floor(batch / machine_.workers) * machine_.workers;
  batch = std::clamp(batch, 1.0, static_cast<double>(grid.segments()));

  // Writing a table must not take longer than it saves.
  const double period = indices_.width() * wheel.share() / (4096 * size_);
  return {.wheel_limit = wheel.limit,
          .table_limit = std::max(costs.table_limit, wheel.limit),
          .depth = costs.depth,
          .longest_period = static_cast<u32>(std::min<double>(period, machine_.longest_period)),
          .workers = machine_.workers,
          .longest_segment = machine_.longest_segment,
          .chunk_width = width,
          .batch_segments = static_cast<u64>(batch),
          .batch_survivors = static_cast<u64>(batch * survivors),
          .chunk_matches = usage_.lists ? static_cast<u64>(most_matching_ * width) : 0,
          .seconds = 1e-9 * (costs.setup + kClassSetupCost * wheel.classes + sieving + passing_on)};
}

// A byte and an eighth for each prime, and a byte for 30 numbers while they are sieved.
u64 prime_store_bytes(u64 limit) {
  return prime_count_bound(limit) * 9 / 8 + limit / 28 + 64 * kKiB;
}

Plan plan_sieve(const Members& members, Range indices, Usage usage, const Machine& machine,
                u64 most_depth) {
  const u32 avoided_wheel =
      machine.first_route
          ? Planner(members, indices, usage, *machine.first_route).best(most_depth).wheel_limit
          : 0;
  return Planner(members, indices, usage, machine).best(most_depth, avoided_wheel);
}

}  // namespace warpsieve::patterns
