// Foresees a long π(x) or M(x) from the times of units that are spread evenly over each phase's
// work.
#include <fmt/format.h>

#include <cmath>

#include "bench/gpu/benchmarks.hpp"
#include "formulas/gourdon/gourdon.hpp"
#include "formulas/mertens/mertens.hpp"
#include "formulas/mertens/processor.hpp"
#include "platform/stopwatch.hpp"
#include "sieve/gpu_access.hpp"

namespace warpsieve::bench {
namespace {

using namespace gourdon;

constexpr u32 kSamples = 8;
constexpr double kLaunchesPerSample = 8;

struct Forecast {
  double table_seconds = 0;
  double leaf_seconds = 0;
  double longest_wait = 0;  // for the result of a launch
};

void add_phase(const TermWork& work, const Engine& engine, Forecast& forecast) {
  const Phase<LeafSum> phase = phase_for(work);
  const Range all = phase.spec.indices;
  const Stopwatch making;
  const Worker<LeafSum> worker = phase.start(engine, all);
  worker.run({all.first(phase.spec.grain)});
  forecast.table_seconds += making.seconds();

  const double share = work.profile.total() / kSamples;
  for (u32 sample = 0; sample < kSamples; ++sample) {
    const u64 low = work.profile.reach(all.start, (sample + 0.5) * share, all.stop + 1);
    const double weight = std::min(share / 2, kLaunchesPerSample * worker.efficient_weight);
    const Range unit{low, work.profile.reach(low, weight, all.stop + 1) - 1};
    const Stopwatch stopwatch;
    double last = 0;
    worker.run({unit, [&](Range /*done*/) {
                  const double now = stopwatch.seconds();
                  forecast.longest_wait = std::max(forecast.longest_wait, now - last);
                  last = now;
                }});
    forecast.leaf_seconds += stopwatch.seconds() * share / work.profile.weight(unit);
  }
}

std::string in_plain_units(double seconds) {
  if (seconds < 99) return fmt::format("{:.2g} s", seconds);
  if (seconds < 5400) return fmt::format("{:.2g} min", seconds / 60);
  if (seconds < 2 * 86400) return fmt::format("{:.2g} h", seconds / 3600);
  return fmt::format("{:.2g} days", seconds / 86400);
}

}  // namespace

void run_pi_forecast() {
  fmt::print("| x | α | GiB, used | GiB, least | longest wait, ms | one GPU | 8 GPUs |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|\n");
  u128 x = kMostX / 100'000;
  for (u32 power = 22; x <= kMostX; ++power, x *= 10) {
    const Engine engine = make_gpu_engine(1);
    const Plan plan(choose_parameters(x, engine));
    const Parameters& chosen = plan.parameters;
    const Tuning tuning;
    Forecast forecast;
    add_phase({Term::kHard, plan, hard_profile(chosen, plan.hard_indices), tuning}, engine,
              forecast);
    add_phase({Term::kEasy, plan, easy_profile(chosen, plan.easy_indices), tuning}, engine,
              forecast);
    add_phase({Term::kP2, plan, p2_profile(chosen, plan.p2_indices), tuning}, engine, forecast);

    // Further lists of composites are made only where there is room.
    u32 lists = kMostCompositeLists;
    while (lists > 1 && gpu_bytes(chosen, {}, lists) > usable_gpu_bytes(*engine.gpu, 0)) --lists;
    fmt::print("| 1e{} | {} | {:.0f} | {:.2f} | {:.0f} | {} | {} |\n", power,
               chosen.y / plan.cube_root, 1.0 * gpu_bytes(chosen, {}, lists) / kGiB,
               1.0 * gpu_bytes({x, plan.cube_root, plan.cube_root}, {}, 1) / kGiB,
               1000 * forecast.longest_wait,
               in_plain_units(forecast.table_seconds + forecast.leaf_seconds),
               in_plain_units(forecast.table_seconds + forecast.leaf_seconds / 8));
    std::fflush(stdout);
  }
}

void run_mertens_forecast() {
  constexpr u32 kUnits = 12;
  fmt::print("| x | u | GiB of quotients | one GPU | 8 GPUs |\n|---|--:|--:|--:|--:|\n");
  const std::array<std::pair<u32, u128>, 4> all{{{21, mertens::kMostX / 100'000},
                                                 {24, mertens::kMostX / 100},
                                                 {25, mertens::kMostX / 10},
                                                 {26, mertens::kMostX}}};
  for (const auto& [power, x] : all) {
    const Engine engine = make_gpu_engine(1);
    const mertens::Plan plan(mertens::choose_parameters(ArithmeticFunction::kMu, x, engine));
    const mertens::Tuning tuning;
    const Phase<mertens::Part> phase = mertens::phase_for(plan, tuning);
    const PhaseSpec& spec = phase.spec;
    const Stopwatch making;
    const Worker<mertens::Part> worker = phase.start(engine, spec.indices);
    const double start_seconds = making.seconds();

    const double share = spec.cost.weight(spec.indices) / kUnits;
    const auto head_of = [&](Range rest, double weight) {
      return spec.aligned(spec.cost.prefix(rest, weight), rest);
    };
    double seconds = 0;
    for (u32 sample = 0; sample < kUnits; ++sample) {
      const Range rest = spec.indices.after(head_of(spec.indices, (sample + 0.5) * share)).value();
      const Range unit = head_of(rest, worker.efficient_weight);
      const Stopwatch stopwatch;
      worker.run({unit});
      seconds += stopwatch.seconds() * share / spec.cost.weight(unit);
    }
    fmt::print(
        "| 1e{} | {:.1e} | {:.1f} | {} | {} |\n", power, static_cast<double>(plan.parameters.u),
        1.0 * plan.most_quotients() * mertens::kBytesPerQuotient / kGiB,
        in_plain_units(start_seconds + seconds), in_plain_units(start_seconds + seconds / 8));
    std::fflush(stdout);
  }
}

}  // namespace warpsieve::bench
