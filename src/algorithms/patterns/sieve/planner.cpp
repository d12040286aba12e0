#include "algorithms/patterns/sieve/planner.hpp"

#include <cmath>
#include <numbers>

#include "algorithms/patterns/density.hpp"
#include "math/patterns/class_grid.hpp"
#include "math/seed_primes.hpp"
#include "math/sieving_prime.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::patterns {
namespace {

struct WheelSize {
  u32 limit = 2;
  u64 modulus = 1;
  u64 classes = 1;

  double share() const { return static_cast<double>(classes) / static_cast<double>(modulus); }
};

// The sieve needs odd primes, so even the smallest wheel has 2, if that has a root.
std::vector<WheelSize> possible_wheels(const Density& density) {
  std::vector<WheelSize> wheels(1);
  for (const auto [prime, roots] : density.small_primes()) {
    const WheelSize last = wheels.back();
    const WheelSize next{prime, last.modulus * prime, last.classes * (prime - roots)};
    if (prime >= kLeastDepth || next.modulus > kLargestWheel || next.classes > kMostClasses) break;
    if (prime == 2) wheels.clear();
    wheels.push_back(next);
  }
  return wheels;
}

// The sum of 1/p over the primes between two limits.
double reciprocals(double low, double high) {
  return high > low ? std::log(std::log(high) / std::log(low)) : 0;
}

// What one depth costs, with any wheel.
struct DepthCosts {
  u32 depth;
  u32 table_limit;
  double per_segment;
  double per_position;
  double per_index;  // the tests
  double survivors;  // for each index, that are tested or listed
  double setup;
  u64 bytes;
};

class Planner {
 public:
  Planner(const Members& members, Range indices, Usage usage, const Machine& machine)
      : indices_(indices),
        usage_(usage),
        machine_(machine),
        density_(members),
        size_(static_cast<double>(members.size())),
        greatest_(members.greatest_at(indices.stop)),
        matching_(density_.matches_in(indices) / indices.width()),
        most_matching_(density_.matching_at(indices.start)),
        spare_bytes_(machine.memory_cap.value_or(kMaxU64) / usage.sieves) {
    require_within_cap(usage.sieves * (machine.least_bytes + kLeastSpareBytes), machine.memory_cap);
    spare_bytes_ -= machine.least_bytes;
  }

  Plan best(u32 most_depth) const {
    const std::vector<WheelSize> wheels = possible_wheels(density_);
    const u32 deepest = std::clamp(square_root(greatest_), kLeastDepth, most_depth);
    std::optional<Plan> best;
    for (u32 depth = kLeastDepth;; depth = std::min(2 * depth, deepest)) {
      const DepthCosts costs = costs_at(depth);
      if (best && costs.bytes > std::min(spare_bytes_ / 2, kMostRootBytes)) break;
      for (const WheelSize wheel : wheels) {
        if (best && wheel.classes * sizeof(u64) > spare_bytes_ / 8) break;
        const Plan plan = plan_for(wheel, costs);
        if (!best || plan.seconds < best->seconds) best = plan;
      }
      if (depth == deepest) break;
    }
    return *best;
  }

 private:
  static constexpr u64 kLeastSpareBytes = kMiB;

  DepthCosts costs_at(u32 depth) const {
    const Costs& costs = machine_.costs;
    const u32 table_limit = std::min({depth, machine_.most_table_limit,
                                      static_cast<u32>(machine_.table_limit_per_member * size_)});
    const auto tabled = static_cast<double>(prime_count_bound(table_limit));
    const auto primes = static_cast<double>(prime_count_bound(depth));
    const double dense_limit = std::clamp(machine_.dense_limit, table_limit, depth);
    const double marking = costs.dense_mark * reciprocals(table_limit, dense_limit) +
                           costs.sparse_mark * reciprocals(dense_limit, depth);

    const bool is_complete = depth >= square_root(greatest_);
    const double logarithm = std::log(static_cast<double>(greatest_));
    const double prime_share = std::exp(std::numbers::egamma) * std::log(depth) / logarithm;
    const double fermat_tests = std::min(size_, 1 / (1 - std::min(prime_share, 0.9)));
    const double survivors = density_.surviving(depth);
    const double testing =
        (survivors * fermat_tests * costs.fermat_test + matching_ * size_ * costs.proof) *
        logarithm / (64 * std::numbers::ln2);

    return {.depth = depth,
            .table_limit = table_limit,
            .per_segment = costs.segment + costs.visit * size_ * (primes - tabled),
            .per_position = costs.position + costs.table * tabled + size_ * marking,
            .per_index = is_complete ? 0 : testing,
            .survivors = !is_complete   ? survivors
                         : usage_.lists ? most_matching_
                                        : 0,
            .setup = primes * kPrimeSetupCost * (0.25 + 0.75 / machine_.host_threads),
            .bytes = static_cast<u64>(primes * (sizeof(SievingPrime) + sizeof(u32) * (size_ + 1)))};
  }

  // The widest chunk that ends in time, and whose matches fit.
  u64 chunk_width_for(WheelSize wheel, double per_position) const {
    const double nanoseconds = 1e9 * (usage_.lists ? kListChunkSeconds : kCountChunkSeconds);
    double width = std::min(nanoseconds * machine_.workers / (per_position * wheel.share()),
                            static_cast<double>(ClassGrid::kWidestChunk));
    if (usage_.lists)
      width = std::min(width, std::min(kMostSortedMatches, spare_bytes_ / 128) / most_matching_);
    const double layer = static_cast<double>(wheel.modulus) * machine_.longest_segment;
    if (width > layer) width = std::floor(width / layer) * layer;
    return static_cast<u64>(
        std::max(std::min({width, indices_.width(), std::ceil(usage_.widest_stretch)}), 1.0));
  }

  Plan plan_for(WheelSize wheel, const DepthCosts& costs) const {
    const double per_position = costs.per_position + costs.per_index / wheel.share();
    const u64 width = chunk_width_for(wheel, per_position);
    const ClassGrid grid = ClassGrid::covering({0, width - 1}, wheel.modulus, wheel.classes,
                                               machine_.longest_segment, machine_.workers);
    const double per_segment = costs.per_segment + per_position * grid.length;
    const double chunks = indices_.width() / static_cast<double>(width);
    const double sieving = chunks * divide_up(grid.segments(), machine_.workers) * per_segment;
    const double sorting = usage_.lists ? matching_ * indices_.width() * kSortCost : 0;

    const double survivors = costs.survivors / wheel.share() * grid.length;
    const double most_survivors = std::min(kMostBatchSurvivors, spare_bytes_ / 64);
    const double batch = std::clamp(
        std::min(machine_.workers * std::ceil(1e9 * machine_.batch_seconds / per_segment),
                 most_survivors / (survivors + 1)),
        1.0, static_cast<double>(grid.segments()));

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
            .seconds = 1e-9 * (costs.setup + kClassSetupCost * wheel.classes + sieving + sorting)};
  }

  Range indices_;
  Usage usage_;
  const Machine& machine_;
  Density density_;
  double size_;
  u64 greatest_;
  double matching_;
  double most_matching_;
  u64 spare_bytes_;
};

}  // namespace

Plan plan_sieve(const Members& members, Range indices, Usage usage, const Machine& machine,
                u32 most_depth) {
  return Planner(members, indices, usage, machine).best(most_depth);
}

}  // namespace warpsieve::patterns
