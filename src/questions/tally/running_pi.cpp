// A running count that works out π afresh at each step.
#include <cmath>

#include "formulas/gourdon/parameters.hpp"
#include "questions/tally/running_counts.hpp"
#include "schedule/phase.hpp"

namespace warpsieve {
namespace {

// Up to here, all workers share each π, and a checkpoint can resume within it. More would fill the
// checkpoint with phases, so each worker then takes whole rows.
constexpr u64 kMostSharedRows = 1000;

// The work of a row grows as x^(2/3), and that of the first is 1.
double weight_of(const Steps& steps, Range rows) {
  const double growth = static_cast<double>(steps.step) / static_cast<double>(steps[0]);
  const auto up_to = [&](double row) { return std::expm1(std::log1p(row * growth) * 5 / 3); };
  return (up_to(static_cast<double>(rows.stop) + 1) - up_to(rows.start)) / up_to(1);
}

// The indices are rows, and the output is the two halves of each π.
Phase<u8> rows_phase(const Steps& steps, const PiRoute& route, const files::ByteSink& output) {
  PhaseSpec spec{.id = steps.question() + " by formula" + route.name,
                 .indices = {0, static_cast<u64>(steps.size() - 1)},
                 .output = {output, sizeof(u128), true}};
  spec.cost.weight = [&](Range rows) { return weight_of(steps, rows); };
  spec.cost.cpu_seconds = [&](Range rows, const Engine& cpu) {
    gourdon::choose_parameters(std::max(steps[rows.stop], gourdon::kLeastX), cpu);  // or refuse
    return rows.width() * gourdon::cpu_seconds(steps[rows.stop], cpu.threads);
  };
  const auto start = [&](const Engine& engine, Range /*indices*/) -> Worker<u8> {
    return {[&](const WorkUnit& unit) {
      for (u64 row = unit.indices.start; row <= unit.indices.stop; ++row) {
        Resources alone{{&engine}};
        if (unit.progress) alone.progress = [&](Progress /*within*/) { unit.progress({row, row}); };
        const u128 count = route.pi(Scheduler(alone), steps[row]);
        unit.output(
            files::bytes_of(std::array{static_cast<u64>(count >> 64), static_cast<u64>(count)}));
      }
      return u8{};
    }};
  };
  return {spec, start};
}

}  // namespace

void count_every_by_formula(const Scheduler& scheduler, const Steps& steps, const WidePairSink& row,
                            const PiRoute& route) {
  if (steps.size() > kMaxU64) throw RequestError("that is over 2^64 rows; take a longer step");
  const auto [start, stop] = steps.range;
  const auto rows = static_cast<u64>(steps.size());
  double work_left = pi_work(start);
  const u64 samples = std::min(rows, kMostSharedRows);
  for (u64 i = 0; i < samples; ++i)
    work_left += pi_work(steps[u128{i} * rows / samples]) * rows / samples;

  // A lack of memory for the last row must not come to light only there.
  scheduler.agree<bool>("room for the last row", [&, last = std::max(stop, gourdon::kLeastX)] {
    gourdon::choose_parameters(last, scheduler.engine());
    return true;
  });
  const u128 before = pi_within(scheduler, std::max<u128>(start, 1) - 1, route, work_left);
  if (rows <= kMostSharedRows) {
    for (u64 i = 0; i < rows; ++i)
      row(steps[i], pi_within(scheduler, steps[i], route, work_left) - before);
    return;
  }
  u64 next = 0;
  const auto add = [&](u64 high, u64 low) {
    row(steps[next++], (u128{high} << 64 | low) - before);
  };
  scheduler.run(rows_phase(steps, route, reading_pairs(add)));
}

}  // namespace warpsieve
