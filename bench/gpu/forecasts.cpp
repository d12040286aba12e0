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

constexpr u32 kSamples = 6;
constexpr double kLaunchesPerSample = 5;

struct Forecast {
  double table_seconds = 0;
  double leaf_seconds = 0;
  double longest_wait = 0;  // for the result of a launch
};

// The phase stands for `phases` of about the same kind, which weigh `weight` together.
void add_phases(const TermWork& work, u64 phases, double weight, const Engine& engine,
                Forecast& forecast) {
  const Phase<LeafSum> phase = phase_for(work);
  const PhaseSpec& spec = phase.spec;
  const auto head_of = [&](Range rest, double own) {
    return spec.aligned(spec.cost.prefix(rest, own), rest);
  };
  const Stopwatch making;
  const Worker<LeafSum> worker = phase.start(engine, spec.indices);
  worker.run({head_of(spec.indices, 0)});
  forecast.table_seconds += making.seconds() * static_cast<double>(phases);

  const u32 samples = work.term == Term::kTiles ? 1 : kSamples;
  const double share = work.profile.total() / samples;
  for (u32 sample = 0; sample < samples; ++sample) {
    const Range rest =
        spec.indices.after(head_of(spec.indices, (sample + 0.5) * share)).value_or(spec.indices);
    const double launches = work.term == Term::kTiles ? 1 : kLaunchesPerSample;
    const Range unit = head_of(rest, std::min(share / 2, launches * worker.efficient_weight));
    const Stopwatch stopwatch;
    double last = 0;
    worker.run({unit, [&](Range /*done*/) {
                  const double now = stopwatch.seconds();
                  if (work.term != Term::kTiles)
                    forecast.longest_wait = std::max(forecast.longest_wait, now - last);
                  last = now;
                }});
    const double seconds = stopwatch.seconds() * weight / samples / work.profile.weight(unit);
    forecast.leaf_seconds += seconds;
  }
}

// A term's slabs go in groups of 1, 6, 36 and so on, and one of each is sampled.
Forecast foresee(const Plan& all, const Engine& engine) {
  const Tuning tuning;
  Forecast forecast;
  for (const Term term : {Term::kHard, Term::kTiles, Term::kEasy, Term::kP2}) {
    std::vector<Slab> slabs;
    for (const auto& [own, slab] : list_phases(all.parameters)) {
      if (own == term) slabs.push_back(slab);
    }
    std::ranges::sort(slabs, {}, &Slab::after);
    for (u64 begin = 0, end = 0; begin < slabs.size(); begin = end) {
      end = std::min<u64>(6 * begin + 1, slabs.size());
      double weight = 0;
      for (u64 i = begin; i < end; ++i) weight += profile_of(term, all.for_slab(slabs[i])).total();
      const Plan plan = all.for_slab(slabs[(2 * begin + end - 1) / 3]);
      add_phases({term, plan, profile_of(term, plan), tuning}, end - begin, weight, engine,
                 forecast);
    }
  }
  return forecast;
}

std::string in_plain_units(double seconds) {
  if (seconds < 99) return fmt::format("{:.2g} s", seconds);
  if (seconds < 5400) return fmt::format("{:.2g} min", seconds / 60);
  if (seconds < 2 * 86400) return fmt::format("{:.2g} h", seconds / 3600);
  return fmt::format("{:.2g} days", seconds / 86400);
}

}  // namespace

void run_pi_forecast() {
  fmt::print("| x | GiB | α | slabs | longest wait, ms | one GPU | 8 GPUs |\n");
  fmt::print("|---|--:|--:|--:|--:|--:|--:|\n");
  for (const auto& [power, gibibytes] : {std::pair{23, 1}, {24, 8}, {27, 76}, {30, 76}}) {
    u128 x = kMostX;
    for (int own = 30; own > power; --own) x /= 10;
    const Engine engine = make_gpu_engine(1, gibibytes * kGiB);
    const Plan plan(choose_parameters(x, engine));
    const Forecast forecast = foresee(plan, engine);
    fmt::print("| 1e{} | {} | {} | {} | {:.0f} | {} | {} |\n", power, gibibytes,
               plan.parameters.y / plan.cube_root, plan.parameters.hard_slabs().size(),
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
