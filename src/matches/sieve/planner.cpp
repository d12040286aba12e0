#include "matches/sieve/planner.hpp"

#include <cmath>
#include <numbers>

#include "kernels/patterns/list_roots.hpp"
#include "matches/density.hpp"
#include "math/patterns/class_grid.hpp"
#include "math/primality/is_prime.hpp"
#include "math/seed_primes.hpp"
#include "math/sieving_prime.hpp"
#include "sieve/cpu/large_primes.hpp"
#include "sieve/memory_cap.hpp"

namespace warpsieve::patterns {
namespace {

struct WheelSize {
  u32 limit = 2;
  u64 modulus = 1;
  u64 classes = 1;
  u64 step = 1;  // the product of the primes that leave one class

  double share() const { return static_cast<double>(classes) / static_cast<double>(modulus); }
};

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

// The sum of 1/p over the primes between two limits.
double reciprocals(double low, double high) {
  return high > low ? std::log(std::log(high) / std::log(low)) : 0;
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

// What one depth costs, with any wheel.
struct DepthCosts {
  u32 depth;
  u32 table_limit;
  double visits;  // for each segment
  double per_position;
  double per_index;  // the tests
  double survivors;  // for each index, that are tested or listed
  double setup;
  u64 bytes;
};

class Planner {
 public:
  Planner(const Members& members, Range indices, Usage usage, const Machine& machine)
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

  Plan best(u64 most_depth, u32 avoided_wheel = 0) const {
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

 private:
  static constexpr u64 kLeastSpareBytes = kMiB;
  static constexpr u64 kSourceBytes = kMiB;  // the seeds and tables that make a CPU's listed primes

  DepthCosts costs_at(u32 depth, bool is_complete) const {
    const Costs& costs = machine_.costs;
    const u32 table_limit =
        std::clamp(static_cast<u32>(machine_.table_limit_per_member * size_), kLeastTableLimit,
                   std::min(depth, machine_.most_table_limit));
    const auto tabled = static_cast<double>(prime_count_bound(table_limit));
    const auto primes = static_cast<double>(prime_count_bound(depth));
    const double dense_limit = std::clamp(machine_.dense_limit, table_limit, depth);
    const double marking = costs.dense_mark * reciprocals(table_limit, dense_limit) +
                           costs.sparse_mark * reciprocals(dense_limit, depth);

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

  // The widest chunk that ends in time, and whose matches fit.
  u64 chunk_width_for(WheelSize wheel, double per_position, double widest) const {
    const double per_second = 1e9 * machine_.workers / (per_position * wheel.share());
    const double layer = static_cast<double>(wheel.modulus) * machine_.longest_segment;
    const double width_in_time =
        usage_.lists ? std::min(kListChunkSeconds * per_second,
                                std::min(machine_.costs.most_sorted_matches, spare_bytes_ / 128.0) /
                                    most_matching_)
                     : std::clamp(layer, kCountChunkSeconds * per_second,
                                  kMostCountChunkSeconds * per_second);
    if (usage_.plane_bytes != 0)
      widest = std::min(widest, 7 * static_cast<double>(usage_.plane_bytes) / wheel.share());
    double width = std::min(width_in_time, widest);
    if (width > layer) width = std::floor(width / layer) * layer;
    return static_cast<u64>(
        std::max(std::min({width, indices_.width(), std::ceil(usage_.widest_stretch)}), 1.0));
  }

  // A layer visits only the primes up to the square root of its own end.
  double visited_share(const DepthCosts& costs, const ClassGrid& grid) const {
    const u64 span = indices_.stop - indices_.start;
    const u64 typical = indices_.start + span / 2 + std::min(grid.last_index(0), span) / 2;
    return std::min(
        static_cast<double>(wide_square_root(members_.greatest_at(typical))) / costs.depth, 1.0);
  }

  Plan plan_for(WheelSize wheel, const DepthCosts& costs, double widest) const {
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
    double batch =
        std::min(machine_.workers * std::ceil(1e9 * machine_.batch_seconds / per_segment),
                 most_survivors / (survivors + 1));
    if (batch > machine_.workers) batch = std::floor(batch / machine_.workers) * machine_.workers;
    batch = std::clamp(batch, 1.0, static_cast<double>(grid.segments()));

    // Writing a table must not take longer than it saves.
    const double period = indices_.width() * wheel.share() / (4096 * size_);
    return {
        .wheel_limit = wheel.limit,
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

  // A CPU's complete sieve, with the quickest depth for its segments.
  std::optional<Plan> bitmap_plan(WheelSize wheel, u64 most_depth) const {
    if (root_ <= kSeedLimit || root_ > std::min(most_depth, cpu::LargePrimes::kLargestPrime) ||
        widest_stride_ > kMaxU32 / wheel.step ||
        wheel.modulus / wheel.step > cpu::BitmapLayout::kLongestTurn)
      return std::nullopt;
    std::vector<u32> strides;
    for (const Member member : members_)
      strides.push_back(static_cast<u32>(member.stride * wheel.step));
    if (!cpu::LargePrimes::serves(strides)) return std::nullopt;

    std::optional<Plan> best;
    for (u32 depth = kSeedLimit; depth < std::min<u64>(root_, kMostVisitedDepth); depth *= 2) {
      const std::optional<Plan> plan = bitmap_plan(wheel, strides, costs_at(depth, true));
      if (!plan || (best && plan->seconds >= best->seconds)) break;
      best = plan;
    }
    return best;
  }

  std::optional<Plan> bitmap_plan(WheelSize wheel, std::span<const u32> strides,
                                  const DepthCosts& costs) const {
    const cpu::Tuning& tuning = *machine_.cpu_tuning;
    const auto bytes_with = [&](u64 bitmap) {
      return kSourceBytes + costs.bytes +
             cpu::LargePrimes::bytes_needed(strides.size(), bitmap, machine_.workers, tuning);
    };
    // The rest of the memory is for the matches of a chunk.
    u64 bitmap =
        cpu::LargePrimes::wanted_bitmap_bytes(root_, machine_.workers, tuning) / usage_.sieves;
    while (bitmap != 0 && bytes_with(bitmap) > spare_bytes_ / 4 * 3) bitmap = bitmap * 7 / 8;
    // Each plane is rounded up to a word, and the widths below are rounded up too.
    const double turns = 0.99 * 8 * static_cast<double>(bitmap) / wheel.classes - 64;
    double widest = turns * static_cast<double>(wheel.modulus) - 2 * kWordWidth;
    if (turns < ClassGrid::kLengthStep) return std::nullopt;
    // The lists of several patterns are held until they are merged.
    if (usage_.lists && usage_.sieves > 1) widest = plan_for(wheel, costs, widest).chunk_width;

    // Equal widths, as a short last one would pay for all the primes and use few of them. A work
    // unit is a multiple of a word's width.
    const double bitmaps = std::ceil(indices_.width() / widest);
    const auto width = static_cast<u64>(indices_.width() / bitmaps) + kWordWidth;
    Plan plan = plan_for(wheel, costs, static_cast<double>(width));
    const u64 chunks = divide_up(width - kWordWidth, plan.chunk_width);
    plan.chunk_width = divide_up(round_up(width, kWordWidth), chunks);
    plan.listed_width = chunks * plan.chunk_width;
    plan.listed_depth = root_;
    const double step = static_cast<double>(wheel.step);
    plan.seconds += 1e-9 * bitmaps / machine_.workers *
                    cpu::LargePrimes::cost(strides, static_cast<double>(width) / step,
                                           wheel.share() * step, {costs.depth, root_}, tuning);
    return plan;
  }

  bool can_list_roots(WheelSize wheel) const {
    const u64 turn = wheel.modulus / wheel.step;
    return size_ <= gpu::kMostListedMembers &&
           widest_stride_ <= gpu::kMostListedStride / wheel.step && turn >= gpu::kLeastListedTurn &&
           turn <= gpu::kMostListedTurn && wheel.classes <= machine_.listed_segments;
  }

  // A complete sieve, with the quickest depth for its stored primes.
  std::optional<Plan> listing_plan(WheelSize wheel, u64 most_depth) const {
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

  double strength() const { return machine_.workers * machine_.speed; }

  // The roots of some primes that are listed, for each index.
  double listed_hits(u64 after, u64 last) const {
    return size_ * density_.surviving(RootFilter::kLargestPrime) *
           reciprocals(static_cast<double>(after), static_cast<double>(last));
  }

  // Its windows are as wide as their far roots allow.
  std::optional<Plan> far_plan(WheelSize wheel, u32 stored) const {
    const u64 sieve_bytes = std::clamp(spare_bytes_ / 8, kLeastFarSieveBytes, kMostFarSieveBytes);
    if (4 * sieve_bytes > spare_bytes_) return std::nullopt;
    const u64 near_bytes = std::min(spare_bytes_ / 3, 2 * kMostHitBytes);
    std::optional<Plan> plan = near_plan(wheel, stored, near_bytes);
    if (!plan) return plan;

    const double hits = listed_hits(stored, root_);
    const auto primes = static_cast<double>(prime_count_bound(root_) - prime_count_bound(stored));
    const double making =
        1e-9 * (size_ * primes * kFarPrimeCost + static_cast<double>(root_) * kFarMakingCost) /
        strength();
    plan->seconds += 1e-9 * indices_.width() * hits * kFarHitCost / strength();

    // Each block of each launch ends each list on a part-filled quad.
    const double launches = static_cast<double>(root_) / static_cast<double>(4 * sieve_bytes) + 100;
    const u64 slack = gpu::Hits::bytes_for(0, gpu::FarRoots::kMostLists,
                                           static_cast<u32>(launches * machine_.workers / 2));
    const u64 taken =
        prime_store_bytes(stored) + plan->hit_bytes + sieve_bytes + slack + kMostRootBytes / 8 +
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

    // Windows are whole chunks, and all about as wide.
    const double most =
        std::min(std::floor(widest / chunk) * chunk, std::ceil(usage_.widest_stretch));
    const double windows = std::ceil(indices_.width() / most);
    const double width = std::min(std::ceil(indices_.width() / windows / chunk) * chunk, most);
    const double testing = 1e-9 * costs_at(plan->depth, false).per_index / machine_.workers;
    plan->listed_depth = root_;
    plan->far = {stored, static_cast<u64>(width),
                 static_cast<u64>(std::min(making / testing, width / 2)),
                 static_cast<u64>(bytes * width) + slack, sieve_bytes};
    plan->seconds += windows * making;
    return plan;
  }

  // Lists the roots of the primes up to `depth`. Its chunks are as wide as all roots allow.
  std::optional<Plan> near_plan(WheelSize wheel, u64 depth, u64 spare_bytes) const {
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
    Plan plan = plan_for(
        wheel, costs,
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
    plan.seconds += 1e-9 * (kListingStartCost + listing / strength());
    return plan;
  }

  const Members& members_;
  Range indices_;
  Usage usage_;
  const Machine& machine_;
  Density density_;
  u128 widest_stride_;
  double size_;
  u128 greatest_;
  u64 root_;
  double matching_;
  double most_matching_;
  u64 spare_bytes_;
};

}  // namespace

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
