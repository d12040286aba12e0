// A CPU's plans for a complete sieve.
#include "matches/sieve/planning.hpp"
#include "math/seed_primes.hpp"
#include "sieve/cpu/large_primes.hpp"

namespace warpsieve::patterns {
namespace {

constexpr u64 kSourceBytes = kMiB;  // the seeds and tables that make the listed primes

}  // namespace

std::optional<Plan> Planner::bitmap_plan(WheelSize wheel, u64 most_depth) const {
  if (root_ <= kSeedLimit || root_ > std::min(most_depth, kDeepestSieve) ||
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

std::optional<Plan> Planner::bitmap_plan(WheelSize wheel, std::span<const u32> strides,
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
  plan.sweep_width = chunks * plan.chunk_width;
  plan.listed_depth = root_;
  const double step = static_cast<double>(wheel.step);
  plan.seconds += 1e-9 * bitmaps / machine_.workers *
                  cpu::LargePrimes::cost(strides, static_cast<double>(width) / step,
                                         wheel.share() * step, {costs.depth, root_}, tuning);
  return plan;
}

}  // namespace warpsieve::patterns
