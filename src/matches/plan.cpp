// Chooses between the bits of all primes and the pattern sieve, by estimated cost.
#include <fmt/format.h>

#include <cmath>

#include "matches/bit_matches.hpp"
#include "matches/filtered_matches.hpp"
#include "matches/sieve/index_sieve.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

using namespace patterns;

// A class has a mask for each word until they repeat.
constexpr u64 kMostMaskedModulus = 1U << 16;

// In nanoseconds for each number, beyond counting all primes: on one thread, or on a whole GPU.
constexpr double kCpuMaskCost = 0.01;
constexpr double kCpuVisitCost = 0.1;
constexpr double kGpuMaskCost = 2.5e-5;
constexpr double kGpuOrderCost = 4.5e-5;
// For each member whose term is worked out from bits.
constexpr double kGpuTermCost = 0.1;
// A second route leaves the sieve of all primes to the first, unless that is this much quicker.
constexpr double kSecondRouteAversion = 3;

MatchPlan sieving_plan(const Engine& engine, const Window& window, Usage usage) {
  usage.sieves = static_cast<u32>(window.selection.patterns.size());
  std::vector<IndexPlan> plans;
  double seconds = 0;
  for (const Indexing& own : index_patterns(window))
    seconds += plans.emplace_back(plan_indices(engine, own, usage)).seconds;
  return {plans.empty() ? "no possible match" : plans.front().name, [seconds] { return seconds; },
          [=, &engine] { return start_sieved_matches(engine, window, plans); }};
}

double bit_seconds(const Engine& engine, const Window& window, const Usage& usage) {
  const Range starts = window.starts.value();
  const bool is_masked = !window.is_primes();
  if (engine.gpu) {
    const u32 size = window.selection.size();
    const double terms = usage.sums && size > 1 ? size * expected_matches(window) : 0;
    const double each = (is_masked ? kGpuMaskCost : 0) + (usage.counts() ? 0 : kGpuOrderCost);
    return (gpu_sieve_seconds(starts) * (engine.is_second_route ? kSecondRouteAversion : 1) +
            1e-9 * (each * starts.width() + kGpuTermCost * terms)) /
           engine.speed;
  }
  const double each = !is_masked       ? (usage.counts() ? 0 : kCpuVisitCost)
                      : usage.counts() ? kCpuMaskCost
                                       : 3 * kCpuMaskCost;
  return cpu::sieving_seconds(starts, need_for(window, usage), engine.threads, engine.memory_cap) +
         1e-9 * each * starts.width() / engine.threads;
}

MatchPlan bit_plan(const Engine& engine, const Window& window, const Usage& usage) {
  return {
      window.is_primes() ? "sieve of all primes" : "sieve of all primes, masked",
      [=, &engine] { return bit_seconds(engine, window, usage); },
      [=, &engine] { return (engine.gpu ? start_on_gpu : start_on_host)(engine, window, usage); },
      [=, &engine] { engine.source->prepare(*window.starts, need_for(window, usage)); }};
}

// The matches of a selection that has --where or --consecutive.
MatchPlan filtered_plan(const Engine& engine, const Window& window, const Usage& usage) {
  Window listed = window;
  listed.selection.where.reset();
  if (is_never_met(window.selection, window.starts_at(window.starts.value()))) {
    listed.starts.reset();
    return sieving_plan(engine, listed, usage);
  }
  if (window.selection.where) return filtering_plan(engine, window, listed, usage);

  listed.selection.consecutive = false;
  MatchPlan by_tests = filtering_plan(engine, window, listed, usage);
  if (!has_runs(window) || (!engine.cpu && !engine.gpu)) return by_tests;
  MatchPlan by_bits = bit_plan(engine, window, usage);
  try {
    if (by_bits.seconds() >= by_tests.seconds()) return by_tests;
    if (engine.gpu && engine.memory_cap) by_bits.require_room();
    return by_bits;
  } catch (const MachineError&) {
    return by_tests;
  }
}

}  // namespace

double gpu_sieve_seconds(Range range) {
  const double digits = std::log10(range.stop + 1.0);
  return 1e-3 + range.width() * std::max(5.5e-14, 4.5e-14 * (digits - 11.3));
}

bool has_bits(const Window& window) {
  const Selection& selection = window.selection;
  return !window.origin && selection.tuplet && selection.tuplet <= kLongestMaskedTuplet &&
         selection.residue_class.modulus <= kMostMaskedModulus;
}

bool has_runs(const Window& window) {
  const Selection& selection = window.selection;
  const auto is_near = [](LinearForm form) {
    return form.a == 1 && form.b >= 0 && form.b <= MatchMask::kWidestRun;
  };
  // An inadmissible pattern's window may end too near 2^64 for a look beyond it.
  return selection.consecutive && !window.origin && selection.has_n_as_member() &&
         window.indices.stop <= kMaxU64 - MatchMask::kWidestRun &&
         std::ranges::all_of(selection.patterns.front(), is_near) &&
         selection.residue_class.modulus <= kMostMaskedModulus;
}

MatchPlan plan_matches(const Engine& engine, const Window& window, const Usage& usage) {
  if (window.starts && window.selection.is_filtered()) return filtered_plan(engine, window, usage);
  if (!window.starts || !has_bits(window)) return sieving_plan(engine, window, usage);
  MatchPlan by_bits = bit_plan(engine, window, usage);
  const bool needs_bits = window.is_primes() && !(engine.is_second_route && usage.counts());
  if (needs_bits || (usage.sums && has_sums_of_bits(window)) || !can_choose_sieve(engine))
    return by_bits;

  // Planning would take longer than the bits of a narrow range. Under a cap, a GPU may have room to
  // sieve a class but not all primes.
  const bool has_class = !window.selection.residue_class.is_all();
  if (!has_class && window.starts->width() < (engine.gpu && !usage.sums ? 1e10 : 1e6))
    return by_bits;
  if (has_class && engine.gpu && engine.memory_cap) return sieving_plan(engine, window, usage);

  std::optional<MatchPlan> by_sieve;
  try {
    by_sieve = sieving_plan(engine, window, usage);
    const double seconds = by_bits.seconds();
    by_bits.seconds = [seconds] { return seconds; };
    if (seconds >= by_sieve->seconds()) return *by_sieve;
    if (engine.gpu && engine.memory_cap) by_bits.require_room();
    return by_bits;
  } catch (const MachineError&) {
    return by_sieve.value_or(by_bits);  // which fits, or says how much memory it needs
  }
}

}  // namespace warpsieve
