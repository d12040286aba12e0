// The phases of a question: those whose workers find matches, and those that read a sieve's bits.
#pragma once

#include <utility>

#include "matches/matches.hpp"
#include "schedule/phase.hpp"

namespace warpsieve {

/// The result of a phase that has only output. It is stored as a zero.
struct NoResult {
  u64 zero = 0;

  NoResult& operator+=(const NoResult& /*other*/) { return *this; }
  void serialize(auto& archive) { archive(zero); }
};

/// A result whose cells add up one by one.
template <class Cell>
struct Totals {
  std::vector<Cell> cells;

  Totals& operator+=(const Totals& more) {
    if (more.cells.size() != cells.size()) throw DataError("the checkpoint makes no sense");
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] += more.cells[i];
    return *this;
  }
  void serialize(auto& archive) { archive(cells); }
};

/// Rows of two numbers, as a phase's output has them. A journal may cut a pair of wide ones in two.
using PairSink = std::function<void(u128, u128)>;
files::ByteSink reading_pairs(const PairSink& sink, bool is_wide = false);

struct MatchJob {
  std::string id;
  Window window;
  Usage usage;
  PhaseOutput output;
};

struct MatchUnit {
  const Engine& engine;
  Matches& matches;
  Stretch stretch;
  const files::ByteSink& output;
  bool is_check = false;
};

template <class Total, class Part>
using TotalOr = std::conditional_t<std::is_void_v<Total>, Part, Total>;

/// Throws RequestError if a member lies outside the engine's table.
PhaseSpec match_spec(const Scheduler& scheduler, const MatchJob& job);

/// A phase whose workers call `work` with each MatchUnit. Its parts add up, unless a merge is
/// given.
template <class Total = void, class Work, class... Merge>
auto match_phase(const Scheduler& scheduler, const MatchJob& job, Work work, Merge... merge) {
  using Part = std::invoke_result_t<Work&, const MatchUnit&>;
  const auto start = [job, work](const Engine& engine, Range indices) {
    const MatchPlan plan = plan_matches(engine, job.window.within(indices), job.usage);
    const std::shared_ptr<Matches> matches = plan.start();
    const auto run = [=, &engine](const WorkUnit& unit) {
      return work({engine,
                   *matches,
                   {unit.indices, unit.progress, unit.bookmarker},
                   unit.output,
                   unit.is_check});
    };
    return Worker<Part>{run, matches->chunk_width(), plan.name,
                        chunk_seconds(engine, plan, *matches, indices)};
  };
  return Phase<TotalOr<Total, Part>, Part>{match_spec(scheduler, job), start, merge...};
}

struct SieveJob {
  std::string id;
  Range range;
  Need need = Need::kBits;
  PhaseOutput output;
};

struct SieveUnit {
  const Engine& engine;
  PreparedSieve& sieve;
  Stretch stretch;
  const files::ByteSink& output;
};

PhaseSpec sieve_spec(const SieveJob& job);

/// A phase whose workers each call their own copy of `work` with each SieveUnit.
template <class Total = void, class Work, class... Merge>
auto sieve_phase(const SieveJob& job, Work work, Merge... merge) {
  using Part = std::invoke_result_t<Work&, const SieveUnit&>;
  const auto start = [need = job.need, work](const Engine& engine, Range indices) {
    const std::shared_ptr<PreparedSieve> sieve = engine.source->prepare(indices, need);
    const auto run = [=, &engine, work = work](const WorkUnit& unit) mutable {
      return work({engine, *sieve, {unit.indices, unit.progress}, unit.output});
    };
    return Worker<Part>{run, usual_chunk_width(*sieve, indices), "sieve of all primes"};
  };
  return Phase<TotalOr<Total, Part>, Part>{sieve_spec(job), start, merge...};
}

/// A job whose later work depends on its earlier results goes in ever wider legs. Checkpoints name
/// the legs by their ranges, so a job's widths must never change.
struct Widening {
  u128 first_width;
  u128 growth;
};

/// Calls `run` for each leg in order, within its share of the progress.
void for_each_leg(const Scheduler& scheduler, WideRange range, Widening widening,
                  const std::function<void(WideRange)>& run);

}  // namespace warpsieve
