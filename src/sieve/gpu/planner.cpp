#include "sieve/gpu/planner.hpp"

#include <algorithm>
#include <stdexcept>

#include "kernels/bits/interleave.hpp"
#include "kernels/sieve/list_hits.hpp"
#include "math/cofactor_filter.hpp"
#include "math/seed_primes.hpp"
#include "sieve/gpu/chunk_bits.hpp"

namespace warpsieve::gpu {
namespace {

// When hits are listed, a block still visits two batches of primes, which covers the cofactor
// filter's.
constexpr u32 kLeastVisitedLimit = 1700;

// Testing is slow, so it is done in launches of at most this many numbers a multiprocessor.
constexpr double kTestedWidthPerMultiprocessor = 200'000;

// A layer of the largest wheel is too wide for a listed hit's 32 bits.
bool can_list_hits(Kernel kernel) { return kernel != Kernel::kMod30030Bits; }

u32 most_launched_segments(const DeviceLimits& limits, const Tuning& tuning) {
  return static_cast<u32>(tuning.segments_per_multiprocessor * limits.strength());
}

// Hits are listed from the grid's base on.
double expected_hits(const ChunkPlan& plan) {
  return CofactorFilter::expected_hits(Range{plan.grid.base(), plan.grid.range.stop}.width(),
                                       plan.visited_limit, plan.sieving_limit);
}

}  // namespace

u32 longest_segment(Kernel kernel, const DeviceLimits& limits) {
  const u32 positions = (limits.dynamic_shared_bytes() - kSpareBytes) * positions_per_byte(kernel);
  return round_down(std::min(positions, kLongestSegment), kRowLength);
}

u32 room_for_primes(u64 limit) {
  if (limit <= kLargestPatternPrime) return 0;
  const u64 count = prime_count_bound(limit) - prime_count_bound(kLargestPatternPrime);
  return static_cast<u32>(round_up(count, kPrimeBatch));
}

Tiers plan_tiers(Kernel kernel, u32 length, u32 end, const std::function<u32(u32 limit)>& end_at,
                 const DeviceLimits& limits, const Tuning& tuning, bool favours_listed_hits) {
  const bool bytes = positions_per_byte(kernel) == 1;
  const auto end_for_hits = [&](u32 hits) { return std::min(end_at(length / hits), end); };
  const u32 dense_end =
      end_for_hits(bytes ? tuning.dense_hits_in_bytes : tuning.dense_hits_in_bits);
  const u32 single_hits = round_down(end - end_for_hits(1), kSingleHitBatch);
  const u32 warps = limits.threads_per_block / kWarpSize;
  const double dense_share =
      favours_listed_hits && !bytes ? tuning.dense_share_beside_lists : tuning.dense_share;
  return {.dense_end = dense_end,
          .medium_end = bytes ? dense_end : end_for_hits(tuning.medium_hits),
          .sparse_end = end - single_hits,
          .end = end,
          .dense_warps = std::max(static_cast<u32>(dense_share * warps), 1U)};
}

u64 bytes_for_layer_primes(const ChunkPlan& plan) {
  if (!has_layer_primes(plan.grid.kernel)) return 0;
  return u64{plan.grid.layers} * room_for_primes(plan.visited_limit) * sizeof(LayerPrime);
}

u64 bytes_for_bits(const SegmentGrid& grid) {
  return ChunkBits::kRoomBytes + interleaved_bytes(grid) + grid.plane_words() * sizeof(u32);
}

SegmentGrid plan_grid(Kernel kernel, Range range, const DeviceLimits& limits) {
  SegmentGrid grid{kernel, range};
  const u64 positions = (range.stop - grid.base()) / modulus_of(kernel) + 1;
  const u64 layers = std::max<u64>(divide_up(positions, longest_segment(kernel, limits)),
                                   limits.multiprocessors / classes_of(kernel));
  grid.length = static_cast<u32>(round_up(divide_up(positions, layers), kRowLength));
  grid.layers = static_cast<u32>(divide_up(positions, grid.length));
  return grid;
}

Planner::Planner(Range job, Need need, KernelChoice choice, const DeviceLimits& limits,
                 const Tuning& tuning, u64 known_prime_limit)
    : job_(job), need_(need), limits_(limits), tuning_(tuning) {
  const u32 root = square_root(job.stop);
  if (root > kSeedLimit) {
    const auto primes = static_cast<double>(prime_count_bound(root));
    const double making =
        tuning.making_start_cost * limits.multiprocessors + tuning.new_prime_cost * primes;
    tests_survivors_ = job.width() * tuning.tested_number_cost <
                       tuning.large_prime_cost * primes + (root > known_prime_limit ? making : 0);
  }

  kernels_ = {usual_kernel(choice)};
  if (choice == KernelChoice::kAuto && need == Need::kCount && !tests_survivors_) {
    kernels_.push_back(Kernel::kMod30030Bits);
  }
  // A chunk of bits is kept narrow enough for 32-bit indices.
  const bool is_wide =
      need == Need::kCount && root >= tuning.wide_chunks_from_root && choice != KernelChoice::kMod6;
  width_limit_ = is_wide ? kMaxWideWidth : kMaxNarrowWidth;

  const u64 for_hits = std::max(tuning.least_hit_budget, tuning.hit_budget_per_root * root);
  slot_budget_ =
      std::max(for_hits + (need == Need::kBits ? tuning.bit_budget : 0), least_slot_bytes());
}

PrimeNeeds Planner::prime_needs() const {
  const Kernel kernel = kernels_.front();
  return {sieving_limit(), has_layer_primes(kernel) ? 0 : visited_limit(kernel)};
}

u32 Planner::sieving_limit(Range range) const {
  return std::min(square_root(range.stop), tests_survivors_ ? kSeedLimit : kMaxU32);
}

u32 Planner::visited_limit(Kernel kernel) const {
  // A list ends up to 1% above its limit.
  const double limit = std::min(tuning_.visited_up_to_lengths * longest_segment(kernel, limits_),
                                0.98 * LayerPrime::kLargest);
  return std::min(sieving_limit(), std::max(static_cast<u32>(limit), kSeedLimit));
}

std::optional<ChunkPlan> Planner::plan_listing(const ChunkPlan& visiting) const {
  const SegmentGrid& grid = visiting.grid;
  const double lengths = positions_per_byte(grid.kernel) == 1
                             ? tuning_.listed_above_lengths_in_bytes
                             : tuning_.listed_above_lengths_in_bits;
  const auto cut = static_cast<u32>(lengths * grid.length);
  ChunkPlan listing = visiting;
  listing.visited_limit = std::min(std::max(cut, kLeastVisitedLimit), visited_limit(grid.kernel));
  if (!can_list_hits(grid.kernel) || !listing.lists_hits()) return std::nullopt;

  // The classes of the smallest wheel are too few to share lists.
  const u32 most_shift = grid.kernel == Kernel::kMod6Bytes ? 0 : ListSharing::kMostShift;
  for (ChunkPlan shared = listing; ++shared.sharing.shift <= most_shift;) {
    if (listing.lists() > most_listed_segments(limits_) || cost(shared) < cost(listing))
      listing = shared;
  }
  return listing;
}

ChunkPlan Planner::plan_with(Kernel kernel, Range chunk) const {
  const SegmentGrid grid = plan_grid(kernel, chunk, limits_);
  const u32 limit = sieving_limit(chunk);
  const ChunkPlan visiting{grid, limit, limit, tests_survivors_};
  const std::optional<ChunkPlan> listing = plan_listing(visiting);
  if (!listing) return visiting;
  if (visiting.visited_limit > visited_limit(kernel)) return *listing;
  const bool is_better = fits(visiting) ? fits(*listing) && cost(*listing) < cost(visiting)
                                        : slot_bytes(*listing) < slot_bytes(visiting) &&
                                              listing->lists() <= most_listed_segments(limits_);
  return is_better ? *listing : visiting;
}

u64 Planner::hit_bytes(const ChunkPlan& plan) const {
  if (!plan.lists_hits()) return 0;
  // The last layer may be shorter than the others, and a narrow chunk shorter than one.
  const SegmentGrid& grid = plan.grid;
  const double layer_share = static_cast<double>(grid.length) * modulus_of(grid.kernel) /
                             Range{grid.base(), grid.range.stop}.width();
  const double mean = expected_hits(plan) * std::min(layer_share, 1.0) / classes_of(grid.kernel);
  return Hits::bytes_for(tuning_.hit_headroom * mean * (1 << plan.sharing.shift), plan.lists(),
                         limits_.multiprocessors);
}

u64 Planner::slot_bytes(const ChunkPlan& plan) const {
  // A part of a chunk may round each of its layers up by a row.
  SegmentGrid roomy = plan.grid;
  roomy.length += kRowLength;
  return hit_bytes(plan) + bytes_for_layer_primes(plan) +
         (need_ == Need::kBits ? bytes_for_bits(roomy) : 0);
}

u64 Planner::least_slot_bytes() const {
  const Range short_chunk{0, u64{4} * kRowLength * modulus_of(Kernel::kMod2310Bits)};
  const Kernel kernel = kernels_.front();
  const SegmentGrid grid = plan_grid(kernel, short_chunk, limits_);
  const u64 unlisted = (need_ == Need::kBits ? bytes_for_bits(grid) : 0) +
                       bytes_for_layer_primes({grid, visited_limit(kernel)});
  if (sieving_limit() <= visited_limit(kernel)) return unlisted;

  // Chunks are worth launching if each multiprocessor fills about half of its buckets once.
  const u32 segments = std::max(classes_of(kernel), limits_.multiprocessors + 2);
  const double hits = limits_.multiprocessors * (limits_.shared_bytes_per_block / 16.0);
  return unlisted + Hits::bytes_for(hits / segments, segments, limits_.multiprocessors);
}

// The top of the job has the most hits.
ChunkPlan Planner::plan_top() const {
  const Range top{job_.stop - std::min(job_.stop - job_.start, width_limit_), job_.stop};
  const Kernel kernel = kernels_.front();
  const std::optional<ChunkPlan> cheapest = cheapest_chunk(kernel, top);
  return cheapest ? *cheapest : plan_with(kernel, top);
}

u64 Planner::wanted_slot_bytes() const {
  return std::max(least_slot_bytes(), slot_bytes(plan_top()));
}

bool Planner::prefers_one_slot(u64 bytes) const {
  const auto cost_within = [&](u64 slot_bytes) {
    Planner limited = *this;
    limited.limit_slot_bytes(slot_bytes);
    return cost_per_number(limited.plan_top());
  };
  // While the host takes one chunk's bits, the device should make the next.
  return need_ == Need::kCount &&
         cost_within(bytes) < (1 - tuning_.lone_chunk_idling) * cost_within(bytes / 2);
}

bool Planner::fits(const ChunkPlan& plan) const {
  const SegmentGrid& grid = plan.grid;
  const u32 most_segments = most_launched_segments(limits_, tuning_);
  // The first kernel always runs a whole layer, however small the device.
  const bool is_least_launch = grid.layers == 1 && grid.kernel == kernels_.front();
  if (grid.segments() > most_segments && !is_least_launch) return false;
  if (slot_bytes(plan) > slot_budget_) return false;
  const bool is_within_limit = grid.range.stop - grid.base() < width_limit_;
  if (plan.lists_hits()) return is_within_limit && plan.lists() <= most_listed_segments(limits_);
  return plan.visited_limit <= visited_limit(grid.kernel) &&
         (is_within_limit || need_ == Need::kCount);
}

double Planner::cost(const ChunkPlan& plan) const {
  const auto visited = static_cast<double>(prime_count_bound(plan.visited_limit));
  const double per_segment = tuning_.segment_cost + tuning_.position_cost * plan.grid.length +
                             tuning_.visit_cost * visited;
  double total = per_segment * plan.grid.segments();
  if (plan.lists_hits()) {
    const auto large = static_cast<double>(prime_count_bound(plan.sieving_limit)) - visited;
    const u32 round = hits_in_round(std::min(plan.lists(), most_listed_segments(limits_)), limits_);
    const double per_hit = tuning_.listed_hit_cost + tuning_.round_cost / round +
                           tuning_.foreign_hit_cost * ((1 << plan.sharing.shift) - 1);
    total += per_hit * expected_hits(plan) + tuning_.large_prime_cost * large +
             tuning_.listing_start_cost * limits_.multiprocessors;
  }
  return total;
}

std::optional<ChunkPlan> Planner::cheapest_chunk(Kernel kernel, Range remaining) const {
  const u64 layer_width = u64{longest_segment(kernel, limits_)} * modulus_of(kernel);
  const u32 most_segments = most_launched_segments(limits_, tuning_);
  const u64 before_start = remaining.start - SegmentGrid{kernel, remaining}.base();

  // Whole layers while any fit, and then ever shorter segments.
  u64 width = std::max(most_segments / classes_of(kernel), 1U) * layer_width;
  std::optional<ChunkPlan> best;
  while (width > before_start) {
    // A longer chunk is always cheaper, unless it leaves each list a smaller bucket.
    if (const ChunkPlan plan = plan_with(kernel, remaining.first(width - before_start));
        fits(plan) && (!best || cost_per_number(plan) < cost_per_number(*best)))
      best = plan;
    if (best && (!best->lists_hits() || width <= layer_width)) break;
    if (!can_list_hits(kernel) && width <= layer_width) break;
    const u64 shorter = width - divide_up(width, u64{8});
    width = shorter > layer_width ? round_down(shorter, layer_width)
            : width > layer_width ? layer_width
                                  : shorter;
  }
  return best;
}

Range Planner::next_chunk(Range remaining) const {
  remaining = clear_of_sieving_primes(remaining);
  if (tests_survivors_) {
    remaining =
        remaining.first(static_cast<u64>(kTestedWidthPerMultiprocessor * limits_.strength()));
  }
  std::optional<ChunkPlan> best;
  for (const Kernel kernel : kernels_) {
    const std::optional<ChunkPlan> own = cheapest_chunk(kernel, remaining);
    if (own && (!best || cost_per_number(*own) < cost_per_number(*best))) best = own;
  }
  if (!best) throw std::logic_error("no kernel fits the range");
  return best->grid.range;
}

ChunkPlan Planner::plan(Range chunk) const {
  ChunkPlan best = plan_with(kernels_.front(), chunk);
  for (const Kernel kernel : kernels_) {
    const ChunkPlan other = plan_with(kernel, chunk);
    if (fits(other) && (!fits(best) || cost(other) < cost(best))) best = other;
  }
  return best;
}

}  // namespace warpsieve::gpu
