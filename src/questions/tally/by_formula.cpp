#include "questions/tally/by_formula.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formulas/gourdon/gourdon.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve {
namespace {

// Up to here, all workers share each x, and a checkpoint can resume within it. More would fill the
// checkpoint with phases, so each worker then takes whole rows.
constexpr u64 kMostSharedRows = 1000;

// Lists are made with this much room to grow, and kept until y is that much too small. Within these
// bounds, the time hardly depends on y.
constexpr double kRoomToGrow = 1.25;

// The work of a row grows as x^(2/3), and that of the group's first is 1. Its x are taken to be
// evenly spread.
double work_of_rows(const Tally& tally, Range group, Range rows) {
  const double first = static_cast<double>(tally.x_of(group.start)) + 1;
  const double growth =
      (static_cast<double>(tally.x_of(group.stop) - tally.x_of(group.start)) + 1) / group.width() /
      first;
  const auto up_to = [&](double row) { return std::expm1(std::log1p(row * growth) * 5 / 3); };
  return (up_to(static_cast<double>(rows.stop - group.start) + 1) -
          up_to(rows.start - group.start)) /
         up_to(1);
}

Sums operator-(Sums sums, const Sums& less) {
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] -= less[i];
  return sums;
}

}  // namespace

u128 prime_pi(const Scheduler& scheduler, u128 x) {
  return Formula({.range = {0, x}}).up_to(scheduler, x).front().low;
}

Formula::Formula(const Tally& tally, Route route)
    : tally_{tally.selection, tally.range, tally.summand, {}, tally.modulus},
      weight_(weight_of(tally).value()),
      route_(std::move(route)) {}

double Formula::work(u128 x) const { return gourdon::cpu_seconds(x, 1, weight_); }

gourdon::Parameters Formula::choose_parameters(const Engine& engine, u128 x) const {
  const gourdon::Parameters best =
      gourdon::choose_parameters(x, engine, weight_, route_.share_of_y);
  if (!shares_lists_ || best.hard_slabs().size() > 1 || best.easy_slabs().size() > 1) return best;
  const auto grown = static_cast<u64>(best.y * kRoomToGrow);
  for (const gourdon::Parameters other :
       {gourdon::Parameters{x, latest_.y, latest_.z}, {x, grown, grown}}) {
    if (other.y * kRoomToGrow >= best.y && other.y <= grown && gourdon::are_valid(other, weight_) &&
        (other.y == latest_.y || gourdon::can_share_lists(other, engine, weight_)))
      return other;
  }
  return best;
}

// There is a sum for each residue of the weight's own modulus.
Sums Formula::by_weight(const Scheduler& scheduler, u128 x) {
  if (x < gourdon::kLeastX) {
    Sums sums(weight_.modulus);
    for (const u64 prime : seed_primes({0, static_cast<u64>(x)}))
      sums[prime % weight_.modulus] += gourdon::power_of(prime, weight_);
    return sums;
  }
  const std::string name =
      fmt::format("of {}, at {} of the best", gourdon::name_of(x, weight_), route_.share_of_y);
  // A checkpoint that has y but no widths has one slab.
  gourdon::Parameters chosen;
  using Pair = std::array<u64, 2>;
  const auto [y, z] = scheduler.agree<Pair>("y and z " + name, [&] {
    chosen = choose_parameters(scheduler.engine(), x);
    return Pair{chosen.y, chosen.z};
  });
  const auto [hard_width, easy_width] = scheduler.agree<Pair>("slabs " + name, [&] {
    return Pair{chosen.hard_slab_width, chosen.easy_slab_width};
  });
  const gourdon::Parameters agreed{x, y, z, hard_width, easy_width};
  if (!gourdon::are_valid(agreed, weight_)) throw DataError("the checkpoint makes no sense");
  if (shares_lists_ && (y != latest_.y || z != latest_.z)) {
    lists_.reset();
    if (gourdon::can_share_lists(agreed, scheduler.engine(), weight_))
      lists_ = std::make_shared<gourdon::SharedLists>();
  }
  latest_ = agreed;
  scheduler.note_plan("Gourdon's formula");
  return gourdon::weighted_pi(scheduler, latest_, weight_, {}, lists_.get());
}

Sums Formula::up_to(const Scheduler& scheduler, u128 x) {
  const u128 reached = x - std::min<u128>(x / 2, route_.distance);
  Sums all;
  scheduler.within_share(reached == x ? 1 : 0.99, [&] { all = by_weight(scheduler, reached); });
  Sums sums(tally_.residues());
  if (reached != x) {
    tally_.range = {reached + 1, x};
    sums = route_.add_rest(scheduler, tally_);
  }
  const auto [modulus, residue] = tally_.selection.residue_class;
  for (u64 own = residue; own < all.size(); own += modulus) sums[own % sums.size()] += all[own];
  return sums;
}

Sums Formula::over(const Scheduler& scheduler, WideRange range) {
  if (range.start <= 2) return up_to(scheduler, range.stop);
  // The higher end needs the most memory, so any refusal comes first.
  Sums sums;
  scheduler.within_share(work(range.stop) / (work(range.start) + work(range.stop)),
                         [&] { sums = up_to(scheduler, range.stop); });
  return sums - up_to(scheduler, range.start - 1);
}

RowFormula::RowFormula(const Tally& tally, const std::vector<RowGroup>& groups, Route route)
    : tally_(tally), route_(std::move(route)), formula_(tally, route_) {
  double rows = 0;
  for (const RowGroup& group : groups) {
    if (!group.is_by_formula) continue;
    rows += group.rows.width();
    last_row_ = group.rows.stop;
  }
  is_shared_ = rows <= kMostSharedRows;
  if (rows > 1) formula_.share_lists();
}

void RowFormula::start(const Scheduler& scheduler) {
  if (!before_.empty()) return;
  // A lack of memory for the last row must not come to light only there.
  scheduler.agree<bool>("room for the last row", [&] {
    require_room_for(tally_.x_of(last_row_), formula_.weight(), scheduler.engine());
    return true;
  });
  const u128 below = std::max<u128>(tally_.range.start, 1) - 1;
  scheduler.within_share(below < gourdon::kLeastX ? 0 : 1 / (last_row_ + 2.0),
                         [&] { before_ = formula_.up_to(scheduler, below); });
}

const Sums& RowFormula::totals_of(const Scheduler& scheduler, u64 row) {
  start(scheduler);
  if (latest_row_ != row) latest_ = formula_.up_to(scheduler, tally_.x_of(row)) - before_;
  latest_row_ = row;
  return latest_;
}

u64 RowFormula::give_rows(const Scheduler& scheduler, Range rows, const Sink& sink) {
  start(scheduler);
  if (!is_shared_) return give_rows_in_phase(scheduler, rows, sink);
  double work_left = 0;
  for (u64 row = rows.start; row <= rows.stop; ++row) work_left += formula_.work(tally_.x_of(row));
  u64 digest = 0;
  for (u64 row = rows.start; row <= rows.stop; ++row) {
    const u128 x = tally_.x_of(row);
    const double work = formula_.work(x);
    scheduler.within_share(work / std::max(work_left, work), [&] { totals_of(scheduler, row); });
    work_left -= work;
    if (sink) sink(x, latest_);
    digest += row_of(x, latest_).digest();
  }
  return digest;
}

// A row goes out as its x, and then its totals.
u64 RowFormula::give_rows_in_phase(const Scheduler& scheduler, Range rows, const Sink& sink) const {
  const std::size_t size = 1 + tally_.residues();
  PhaseSpec spec{.id = sink ? "rows by formula" : "digest by formula", .indices = rows};
  if (sink) {
    const auto read = [&](std::span<const u8> bytes) {
      const auto values = files::values_in<WideSum>(bytes);
      for (auto row = values.begin(); row != values.end(); row += size)
        sink(row->low, {row + 1, row + size});
    };
    spec.output = {read, static_cast<double>(size * sizeof(WideSum))};
  }
  spec.cost.weight = [&](Range own) { return work_of_rows(tally_, rows, own); };
  spec.cost.cpu_seconds = [&](Range own, const Engine& cpu) {
    require_room_for(tally_.x_of(own.stop), formula_.weight(), cpu);
    return own.width() *
           gourdon::cpu_seconds(tally_.x_of(own.stop), cpu.threads, formula_.weight());
  };
  const auto start = [&](const Engine& engine, Range /*indices*/) {
    Formula formula(tally_, route_);
    formula.share_lists();
    const auto run = [&, formula](const WorkUnit& unit) mutable {
      u64 digest = 0;
      for (u64 row = unit.indices.start; row <= unit.indices.stop; ++row) {
        Resources alone{{&engine}};
        if (unit.progress) alone.progress = [&](Progress /*within*/) { unit.progress({row, row}); };
        const u128 x = tally_.x_of(row);
        Sums sums = formula.up_to(Scheduler(alone), x) - before_;
        digest += row_of(x, sums).digest();
        sums.insert(sums.begin(), WideSum{x});
        if (unit.output) unit.output(files::bytes_of(sums));
      }
      return digest;
    };
    return Worker<u64>{run, 1, "Gourdon's formula",
                       gourdon::gpu_seconds(tally_.range.stop, formula_.weight()) / engine.speed /
                           formula_.work(tally_.range.stop)};
  };
  return scheduler.run(Phase<u64>{spec, start});
}

}  // namespace warpsieve
