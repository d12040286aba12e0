#include "questions/functions/summatory.hpp"

#include "formulas/mertens/mertens.hpp"
#include "questions/functions/tabulate.hpp"
#include "questions/tally/ledger.hpp"

namespace warpsieve::functions {
namespace {

// A chunk is cut short once it has so many rows.
constexpr u64 kMostRowsInChunk = 1 << 18;

// Up to here, one worker works out a row of many by itself, and a checkpoint saves only whole rows.
constexpr u128 kMostUnsharedX = 1'000'000'000'000'000;

WideSum sieve_sum(const Scheduler& scheduler, const Summatory& job, Range range) {
  if (range.stop == 0 || range.start > range.stop) return {};
  const auto add_up = [](const Engine& /*engine*/, Values& values, const WorkUnit& unit) {
    WideSum sum;
    for_each_chunk(values, unit, kMaxU64, [&](Range chunk) {
      sum += resized<WideSum>(values.add_up(chunk, {&chunk.stop, 1}).front());
    });
    return sum;
  };
  return scheduler.run(value_phase<WideSum>(fmt::format("sieved sum of {}", name_of(job.function)),
                                            {job.function, range, job.tuning.sieve}, add_up));
}

// The entries of a unit do not depend on its chunks: there is one for each row, and one at its end.
void write_entries(const Tally& rows, Values& values, const WorkUnit& unit) {
  const u128 all_rows = rows.rows();
  u128 next_row = rows.row_from(unit.indices.start);
  std::vector<u64> stops;
  const auto cut = [&](Range rest) {
    Range chunk = rest.first(values.most_numbers());
    stops.clear();
    for (; stops.size() < kMostRowsInChunk && next_row < all_rows; ++next_row) {
      const u128 x = rows.x_of(next_row);
      if (x > chunk.stop) break;
      stops.push_back(static_cast<u64>(x));
    }
    if (stops.size() == kMostRowsInChunk) chunk.stop = stops.back();
    return chunk;
  };
  WideSum open;
  std::vector<Entry> entries;
  for_each_piece(unit.indices, cut, [&](Range chunk) {
    const u64 closed = stops.size();
    if (stops.empty() || stops.back() != chunk.stop) stops.push_back(chunk.stop);
    const std::vector<i128> sums = values.add_up(chunk, stops);
    entries.clear();
    for (u64 i = 0; i < stops.size(); ++i) {
      open += resized<WideSum>(sums[i]);
      if (i < closed || stops[i] == unit.indices.stop)
        entries.push_back({stops[i], 0, 1, std::exchange(open, {})});
    }
    if (!entries.empty()) unit.output(files::bytes_of(entries));
    if (unit.progress) unit.progress(chunk);
  });
}

class Summer {
 public:
  Summer(const Summatory& job, const std::optional<Detour>& detour)
      : job_(job), detour_(detour.value_or(Detour{})), is_kept_(!detour) {
    for (const u128 x : job.rows.points) work_before_.push_back(work_before_.back() + work_at(x));
  }

  WideSum total(const Scheduler& scheduler, bool is_by_formula) {
    const WideRange range = job_.rows.range;
    if (is_by_formula) {
      start(scheduler, 0.5);
      return up_to(scheduler, range.stop) - *before_;
    }
    WideSum sum;
    with_sieve(scheduler,
               [&](const Scheduler& own) { sum = sieve_sum(own, job_, range.narrow().value()); });
    return sum;
  }

  void sieve_rows(const Scheduler& scheduler, Range range, Ledger& ledger) const {
    if (range.stop == 0 || (!is_kept_ && scheduler.is_follower())) return;
    auto phase =
        value_phase<NoResult>("sieved rows", {job_.function, range, job_.tuning.sieve},
                              [&](const Engine& /*engine*/, Values& values, const WorkUnit& unit) {
                                write_entries(job_.rows, values, unit);
                                return NoResult{};
                              });
    const u128 rows = job_.rows.row_from(range.stop) - job_.rows.row_from(range.start) + 1;
    phase.spec.output = {[&](std::span<const u8> entries) { ledger.write(entries); },
                         sizeof(Entry) * static_cast<double>(rows) / range.width()};
    with_sieve(scheduler, [&](const Scheduler& own) { own.run(phase); });
  }

  void work_out_rows(const Scheduler& scheduler, Range rows, Ledger& ledger) {
    const Tally& tally = job_.rows;
    start(scheduler, 1 / (rows.width() + 1));
    u64 row = rows.start;
    if (tally.x_of(row) < kMostUnsharedX) {
      const u128 shared =
          tally.range.stop < kMostUnsharedX ? tally.rows() : tally.row_from(kMostUnsharedX);
      const Range own{row, static_cast<u64>(std::min<u128>(rows.stop, shared - 1))};
      scheduler.within_share(work_of(own) / work_of(rows),
                             [&] { work_out_apart(scheduler, own, ledger); });
      row = own.stop + 1;
    }
    for (; row <= rows.stop; ++row) {
      scheduler.within_share(work_of({row, row}) / work_of({row, rows.stop}), [&] {
        ledger.write_totals(tally.x_of(row), {up_to(scheduler, tally.x_of(row)) - *before_});
      });
    }
  }

 private:
  void with_sieve(const Scheduler& scheduler,
                  const std::function<void(const Scheduler&)>& work) const {
    detour_.sieve_with ? detour_.sieve_with(scheduler, work) : work(scheduler);
  }

  // The formula's work grows as x to the power 2/3.
  double work_of(Range rows) const {
    if (!job_.rows.step)
      return std::max(work_before_[rows.stop + 1] - work_before_[rows.start], rows.width());
    const u128 middle = job_.rows.x_of(rows.start + (rows.stop - rows.start) / 2);
    return rows.width() * work_at(middle);
  }
  static double work_at(u128 x) { return std::pow(static_cast<double>(x) + 1, 2.0 / 3); }

  void start(const Scheduler& scheduler, double share) {
    if (before_) return;
    const u128 below = std::max<u128>(job_.rows.range.start, 1) - 1;
    scheduler.within_share(below < job_.rows.range.stop / 8 ? 0 : share,
                           [&] { before_ = up_to(scheduler, below); });
  }

  WideSum up_to(const Scheduler& scheduler, u128 x) const {
    const u128 near = x > kMaxU64 ? x : x - std::min<u128>(detour_.distance, x / 2);
    const u64 sieved_from = near < mertens::kLeastX ? 1 : static_cast<u64>(near) + 1;
    WideSum sum;
    if (x <= kMaxU64 && (near < mertens::kLeastX || near < x))
      scheduler.within_share(0, [&] {
        sum = sieve_sum(scheduler, job_, {sieved_from, static_cast<u64>(x)});
      });
    if (near < mertens::kLeastX) return sum;

    const auto parameters = scheduler.agree<mertens::Parameters>(
        fmt::format("parameters for {} with skew {}", near, detour_.skew), [&] {
          auto chosen = mertens::choose_parameters(job_.function, near, scheduler.engine(),
                                                   detour_.share_of_u);
          chosen.skew = detour_.skew;
          return chosen;
        });
    if (parameters.function != job_.function || parameters.x != near || !are_valid(parameters))
      serialization::refuse();
    return sum + mertens::sum_up_to(scheduler, parameters, job_.tuning);
  }

  // A row goes out as its x and its total.
  void work_out_apart(const Scheduler& scheduler, Range rows, Ledger& ledger) const {
    const auto read = [&](std::span<const u8> bytes) {
      const auto values = files::values_in<WideSum>(bytes);
      for (u64 i = 0; i < values.size(); i += 2)
        ledger.write_totals(values[i].low, {values[i + 1]});
    };
    PhaseSpec spec{.id = "rows by formula",
                   .indices = rows,
                   .output = {read, 2 * sizeof(WideSum)},
                   .is_saved = is_kept_};
    spec.cost.weight = [&](Range own) { return work_of(own); };
    spec.cost.cpu_seconds = [&](Range own, const Engine& cpu) {
      return own.width() *
             mertens::cpu_seconds(job_.function, job_.rows.x_of(own.stop), cpu.threads);
    };
    const auto start = [&](const Engine& engine, Range /*indices*/) {
      const auto run = [&](const WorkUnit& unit) {
        for (u64 row = unit.indices.start; row <= unit.indices.stop; ++row) {
          Resources alone{{&engine}};
          if (unit.progress)
            alone.progress = [&](Progress /*within*/) { unit.progress({row, row}); };
          const u128 x = job_.rows.x_of(row);
          unit.output(
              files::bytes_of(std::array{WideSum{x}, up_to(Scheduler(alone), x) - *before_}));
        }
        return NoResult{};
      };
      const u128 last = job_.rows.x_of(rows.stop);
      return Worker<NoResult>{
          run, 1, "a formula for each row",
          mertens::gpu_seconds(job_.function, last) / engine.speed / work_at(last)};
    };
    scheduler.run(Phase<NoResult>{spec, start});
  }

  const Summatory& job_;
  Detour detour_;
  bool is_kept_;
  std::vector<double> work_before_{0};  // each point
  std::optional<WideSum> before_;       // the range's start
};

}  // namespace

std::string Summatory::name() const {
  return fmt::format("summatory {}{}", name_of(function), rows.rows_option());
}

void run_summatory(const Scheduler& scheduler, const Summatory& job,
                   const std::vector<RowGroup>& groups, const RowSink& row,
                   const std::optional<Detour>& detour) {
  const Tally& rows = job.rows;
  Summer summer(job, detour);
  if (!rows.has_rows())
    return row(row_of(rows.range.stop, {summer.total(scheduler, groups.front().is_by_formula)}));

  const Scheduler unsaved(scheduler.engine());
  Ledger ledger(detour ? unsaved : scheduler, rows, row);
  if (const std::optional<WideRange> rest = ledger.rest()) {
    for_each_group(scheduler, rows, groups, rows.row_from(rest->start), [&](const RowGroup& group) {
      if (group.is_by_formula) return summer.work_out_rows(scheduler, group.rows, ledger);
      const Range own = group.range_in(rows).narrow().value();
      summer.sieve_rows(scheduler, {std::max(own.start, static_cast<u64>(rest->start)), own.stop},
                        ledger);
    });
  }
  ledger.finish();
}

}  // namespace warpsieve::functions
