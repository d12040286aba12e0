// Chooses between walking through all of a range, and only where a sieved class leaves room for a
// gap.
#include <cmath>

#include "math/wheel.hpp"
#include "questions/gaps/suspects.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve::gaps {
namespace {

using namespace patterns;

// Smaller gaps are too common to gain by, and larger ones have never been found.
constexpr u64 kLeastSought = 32;
constexpr u64 kMostSought = 1U << 16;

// A walk needs room on both sides of its range.
constexpr u128 kLeastWalkStart = 1U << 20;
constexpr u128 kMostWalkStop = kMaxU128 - (1U << 20);

// The share of the numbers that a walk's filter passes, and of a warp's lanes that are at work.
constexpr double kFilteredShare = 0.139;
constexpr double kWalkEfficiency = 0.7;

constexpr u64 kMostIntervals = 1U << 22;
constexpr u64 kMostPlaneBytes = 512 * kMiB;
constexpr double kPlaneBytesPerMultiprocessor = 32 * kMiB;  // which one launch fills
constexpr double kPlaneCost = 0.012;  // nanoseconds of a multiprocessor for each position

double mean_gap(WideRange range) {
  return std::log(static_cast<double>(range.start) + range.width() / 2 + 3);
}

// In seconds of the whole machine.
double jump_seconds(const Machine& machine, WideRange range) {
  const Costs& costs = machine.costs;
  const double tests =
      kFilteredShare * mean_gap(range) * costs.strong_test / kWalkEfficiency + costs.lucas_test;
  return 1e-9 * tests * costs.test_factor(range.stop) / machine.workers;
}

// The host tests its way through each gap, and proves both ends.
double examining_seconds(const Engine& engine, WideRange range, u32 least) {
  const double mean = mean_gap(range);
  const double tests = least * kFilteredShare + 2 * kTestsForProof;
  return 1e-9 * range.width() / mean * std::exp(-(least / mean)) * tests * 2 *
         kCpuCosts.strong_test * kCpuCosts.test_factor(range.stop) / engine.threads;
}

double walking_seconds(const Machine& machine, WideRange range, const SearchPlan& plan) {
  return range.width() * long_interval_density(range, plan.least, plan.modulus) *
         jump_seconds(machine, range);
}

std::optional<SearchPlan> plan_with_class_on_cpu(const Engine& engine, WideRange range,
                                                 SearchPlan plan, u32 modulus) {
  if (plan.least < 2 * kCpuClassWheel || kCpuClassWheel % modulus != 0) return std::nullopt;
  const std::optional<Plan> sieve = plan_class_on_cpu(engine, range, modulus);
  if (!sieve) return std::nullopt;
  plan.modulus = modulus;
  plan.sieve = *sieve;
  plan.seconds = sieve->seconds + walking_seconds(cpu_machine(engine), range, plan);
  return plan;
}

std::optional<SearchPlan> plan_with_class_on_gpu(Machine machine, WideRange range, SearchPlan plan,
                                                 u32 modulus) {
  const double strength = machine.strength();
  const u64 plane_bytes =
      std::min({kMostPlaneBytes, static_cast<u64>(kPlaneBytesPerMultiprocessor * strength),
                machine.usable_bytes / 8});
  machine.usable_bytes -= plane_bytes + plan.list_capacity * kBytesPerInterval;
  const Members members{{class_from(range.start, modulus)}};
  const Range indices{0, static_cast<u64>((range.stop - range.start) / modulus)};
  plan.modulus = modulus;
  plan.sieve = plan_sieve(members, indices, {.plane_bytes = plane_bytes}, machine);
  if (plan.sieve.deepest() < wide_square_root(members.greatest_at(indices.stop)) ||
      plan.least_start() > range.stop / 2 + range.start / 2)
    return std::nullopt;

  const double positions = 0.2 * range.width() / class_count(modulus);
  plan.seconds = plan.sieve.seconds + 1e-9 * kPlaneCost * positions / strength +
                 walking_seconds(machine, range, plan);
  return plan;
}

}  // namespace

u128 SearchPlan::least_start() const {
  return std::max<u128>(kLeastWalkStart, modulus == 0 ? 0 : sieve.least_member());
}

Member class_from(u128 start, u32 modulus) {
  return {start + (1 + modulus - start % modulus) % modulus, modulus};
}

std::optional<Range> indices_in(WideRange chunk, Member all) {
  const u128 first = class_from(chunk.start, static_cast<u32>(all.stride)).first;
  if (first > chunk.stop) return std::nullopt;
  return Range{static_cast<u64>((first - all.first) / all.stride),
               static_cast<u64>((chunk.stop - all.first) / all.stride)};
}

double long_interval_density(WideRange range, u32 least, u32 modulus) {
  const double mean = mean_gap(range) * class_count(modulus);
  return std::exp(-(least / mean)) / mean;
}

std::optional<SearchPlan> plan_search(const Engine& engine, WideRange range, u64 least) {
  if (least < kLeastSought || range.stop < kLeastWalkStart || range.stop > kMostWalkStop)
    return std::nullopt;
  const Machine machine = engine.gpu ? gpu_machine(engine) : cpu_machine(engine);
  // A full list takes up to two jumps for each interval. Only a large GPU's walks may be long.
  const double timely =
      std::clamp(0.15 * engine.speed, 0.05, 0.15) / 2 / jump_seconds(machine, range);
  SearchPlan best{.least = static_cast<u32>(std::min(least, kMostSought)),
                  .list_capacity = std::min({kMostIntervals, static_cast<u64>(kMostWalks * timely),
                                             machine.usable_bytes / 16 / kBytesPerInterval})};
  best.walks = static_cast<u32>(std::ceil(static_cast<double>(best.list_capacity) / timely));
  best.seconds =
      range.width() / std::max(best.least - mean_gap(range), 2.0) * jump_seconds(machine, range);

  // These have 2, 4, 6, 8, 10, 12 and 20 classes that hold primes.
  for (const u32 modulus : {6, 10, 14, 30, 22, 42, 66}) {
    if (best.least < 8 * modulus) continue;
    const std::optional<SearchPlan> plan =
        engine.gpu ? plan_with_class_on_gpu(machine, range, best, modulus)
                   : plan_with_class_on_cpu(engine, range, best, modulus);
    if (plan && plan->seconds < best.seconds) best = *plan;
  }
  best.seconds += examining_seconds(engine, range, best.least);
  return best;
}

}  // namespace warpsieve::gaps
