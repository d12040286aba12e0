// A sum with no steps is a running sum whose only step is its whole range. A unit's output has a
// record for each step that it reaches into: the last n of that part, and the sum over it.
#include <fmt/format.h>

#include "matches/density.hpp"
#include "matches/match_phase.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/windows.hpp"
#include "questions/tally/step_sums.hpp"
#include "questions/tally/sum.hpp"

namespace warpsieve {
namespace {

using namespace patterns;
using namespace sums;

// Shorter steps are tallied or summed from one list of the matches, and not by a sieve each.
constexpr double kLeastSievedStepOnCpu = 1e8;
constexpr double kLeastSievedStepOnGpu = 1e9;

using Record = std::array<u128, 3>;

// Where the steps end among the indices of a window. A tuplet counts from its last member on.
struct StepEnds {
  std::optional<u128> step;
  u32 reach = 0;
  u128 origin = 0;
  u64 stride = 1;

  u128 start_at(u64 index) const { return origin + u128{index} * stride; }

  u64 last_in_step(u64 index) const {
    if (!step) return kMaxU64;
    const u128 behind = (start_at(index) + reach) % *step;
    const u128 more = behind == 0 ? 0 : (*step - behind) / stride;
    return index + static_cast<u64>(std::min<u128>(more, kMaxU64 - index));
  }
};

// Adds up one unit, and writes its records.
class UnitSum {
 public:
  UnitSum(const StepEnds& ends, const WorkUnit& unit) : ends_(ends), unit_(unit) {
    open(unit.indices.start);
  }

  // The indices of the step that is being added up, unless all are done.
  const std::optional<Range>& part() const { return part_; }

  void add(const WideSum& more) { held_ += more; }

  void close_part() {
    const u64 last = part_.value().stop;
    if (ends_.step)
      unit_.output(files::bytes_of(Record{ends_.start_at(last), held_.low, held_.high}));
    total_ += std::exchange(held_, {});
    last == unit_.indices.stop ? part_.reset() : open(last + 1);
  }

  WideSum finish() {
    while (part_) close_part();
    return total_;
  }

 private:
  void open(u64 index) { part_ = {index, std::min(ends_.last_in_step(index), unit_.indices.stop)}; }

  const StepEnds& ends_;
  const WorkUnit& unit_;
  std::optional<Range> part_;
  WideSum held_;
  WideSum total_;
};

WideSum term_of(Summand summand, u128 number) {
  return with_summand(summand, [&]<Summand Of>() { return term_for<Of>(number, kLogarithms); });
}

Worker<WideSum> start_on_primes(const Engine& engine, Range indices, Summand summand,
                                const StepEnds& ends) {
  const auto step = static_cast<u64>(std::min<u128>(ends.step.value_or(kMaxU64), kMaxU64));
  const StepSums sums =
      (engine.gpu ? sums::start_on_gpu : start_on_host)(engine, indices, summand, step);

  const auto run = [=](const WorkUnit& unit) {
    UnitSum sum(ends, unit);
    const StepSink take = [&](Range piece, std::span<const WideSum> steps) {
      for (const WideSum& more : steps) {
        const Range own = piece.up_to_multiple(step);
        sum.add(more);
        for (const u64 prime : kPrimesWithoutBits) {
          if (own.contains(prime)) sum.add(term_of(summand, prime));
        }
        if (own.stop == sum.part().value().stop) sum.close_part();
        piece.start = own.stop + 1;
      }
    };
    sums.run({unit.indices, unit.progress}, take);
    return sum.finish();
  };
  return {run, usual_chunk_width(*sums.sieve, indices)};
}

// The bins need steps of a whole number of indices.
std::optional<Worker<WideSum>> start_tally(const Engine& engine, MatchJob job, Range indices,
                                           Summand summand, const StepEnds& ends) {
  if (!ends.step || *ends.step > kMaxU64 || ends.stride != 1) return std::nullopt;
  const auto step = static_cast<u64>(*ends.step);
  const std::optional<Usage> usage =
      usage_for_tally(step, expected_matches(job.query, job.range) / job.range.width() * step, 1);
  if (!usage) return std::nullopt;

  job.usage = *usage;
  return match_worker(engine, job, indices, [=](const MatchUnit& unit) {
    UnitSum sum(ends, unit.work);
    unit.tally_steps(unit.work.indices, summand, {sum.part().value().stop, step},
                     [&](std::span<const WideSum> totals) {
                       for (const WideSum& more : totals) {
                         sum.add(more);
                         sum.close_part();
                       }
                     });
    return sum.finish();
  });
}

Worker<WideSum> start_on_matches(const Engine& engine, MatchJob job, Range indices, Summand summand,
                                 const StepEnds& ends) {
  if (auto worker = start_tally(engine, job, indices, summand, ends)) return *std::move(worker);
  const double step = ends.step ? static_cast<double>(*ends.step) : 0x1p128;
  const bool lists = step / static_cast<double>(job.query.residue_class.modulus) <
                     (engine.gpu ? kLeastSievedStepOnGpu : kLeastSievedStepOnCpu);
  job.usage = lists
                  ? Usage{.lists = true}
                  : Usage{.widest_stretch = std::min(step / ends.stride + 1, 0x1p64), .sums = true};

  return match_worker(engine, job, indices, [=](const MatchUnit& unit) {
    UnitSum sum(ends, unit.work);
    if (!lists) {
      for (; sum.part(); sum.close_part()) sum.add(unit.sum(*sum.part(), summand));
      return sum.finish();
    }
    unit.list_wide(unit.work.indices, [&](std::span<const u128> members) {
      for (; !members.empty(); members = members.subspan(job.query.size())) {
        const u128 start = job.query.start_of(members.front());
        while (start > ends.start_at(sum.part().value().stop)) sum.close_part();
        for (const u128 member : members.first(job.query.size())) sum.add(term_of(summand, member));
      }
    });
    return sum.finish();
  });
}

WideSum sum_windows(const Scheduler& scheduler, const Selection& query, WideRange range,
                    Summand summand, std::optional<u128> step, const files::ByteSink& records) {
  const std::string question = fmt::format("sum --of {}{} ", name_of(summand),
                                           step ? fmt::format(" --every {}", *step) : "");
  scheduler.name_job(question + query.options(), range);
  if (range.stop - range.start < query.reach) return {};
  Selection by_first = query;
  by_first.reach = 0;

  WideSum sum;
  const auto add_window = [&](const Selection& window, Range indices) {
    const StepEnds ends{step, query.reach, window.origin.value_or(0),
                        window.origin ? window.residue_class.modulus : 1};
    MatchJob job{question + window.options(), window, indices, {.sums = true}};
    if (step)
      job.output = {records,
                    sizeof(Record) / std::max(static_cast<double>(*step) / ends.stride, 1.0), true};
    const auto start = [&](const Engine& engine, Range own) {
      return window.is_primes() ? start_on_primes(engine, own, summand, ends)
                                : start_on_matches(engine, job, own, summand, ends);
    };
    sum += scheduler.run(Phase<WideSum>{match_spec(scheduler, job), start});
  };
  for_each_window(scheduler, by_first, {range.start, range.stop - query.reach}, add_window);
  return sum;
}

}  // namespace

WideSum sum_terms(const Scheduler& scheduler, const Selection& query, WideRange range,
                  Summand summand) {
  return sum_windows(scheduler, query, range, summand, std::nullopt, {});
}

void sum_terms_every(const Scheduler& scheduler, const Selection& query, const Steps& steps,
                     Summand summand, const SumRowSink& row) {
  const u128 rows = steps.size();
  u128 next_row = 0;
  WideSum total;
  const auto pass_rows = [&](auto is_due) {
    for (u128 x = 0; next_row < rows && is_due(x = steps[next_row]); ++next_row) row(x, total);
  };

  // A journal may cut a record in two.
  std::vector<u128> record;
  const auto take = [&](std::span<const u8> bytes) {
    for (const u128 number : files::values_in<u128>(bytes)) {
      record.push_back(number);
      if (record.size() < Record().size()) continue;
      const u128 reached = record[0] + query.reach;
      pass_rows([&](u128 x) { return x < reached; });
      total += {record[1], record[2]};
      pass_rows([&](u128 x) { return x == reached; });
      record.clear();
    }
  };
  sum_windows(scheduler, query, steps.range, summand, steps.step, take);
  pass_rows([](u128 /*x*/) { return true; });
}

}  // namespace warpsieve
