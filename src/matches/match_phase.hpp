// A phase whose indices are the numbers of a range, and whose workers find a query's matches.
#pragma once

#include "matches/finder.hpp"
#include "schedule/phase.hpp"

namespace warpsieve::patterns {

struct MatchJob {
  std::string id;
  Selection query;
  Range range;
  Usage usage;
  PhaseOutput output;
};

/// A work unit with a finder. The matches of a part are those whose n lies in it.
struct MatchUnit {
  const Engine& engine;
  const WorkUnit& work;
  Finder* finder;  // null if the job has no starts
  Range starts;

  u64 count(Range part) const;
  WideSum sum(Range part, Summand summand) const;
  void list(Range part, const NumberSink& sink) const;
  void list_wide(Range part, const WideNumberSink& sink) const;

  /// Gives the totals of the bins of each step that a part reaches into, in order and many steps at
  /// a time. The first step holds the part's start.
  void tally_steps(Range part, std::optional<Summand> summand, Bins bins,
                   const std::function<void(std::span<const WideSum>)>& take) const;

  /// Calls `visit` with spans of the unit's members: of u128 for a window, and else of u64.
  template <class Visit>
  void list_either(const Selection& query, Visit visit) const {
    query.origin ? list_wide(work.indices, visit) : list(work.indices, visit);
  }
};

/// How to prepare a finder for tally_steps(). Null if it is quicker to list the matches, or to
/// sieve each step on its own.
std::optional<Usage> usage_for_tally(double step, double matches_per_step, u32 modulus);

/// The numbers that the members of a range's matches can be. Throws RequestError if one is too
/// large.
std::optional<WideRange> member_range(const Selection& query, Range range);

/// Throws RequestError if a member is too large, or outside the engine's table.
PhaseSpec match_spec(const Scheduler& scheduler, const MatchJob& job);

/// The n that a worker for these indices may be asked about.
std::optional<Range> starts_near(const MatchJob& job, Range indices);

template <class Work>
auto match_worker(const Engine& engine, const MatchJob& job, Range indices, Work work) {
  const std::optional<Range> starts = starts_near(job, indices);
  std::shared_ptr<Finder> finder;
  if (starts) finder = make_finder(engine, job.query, *starts, job.usage);
  return Worker<std::invoke_result_t<Work&, const MatchUnit&>>{
      [=, &engine](const WorkUnit& unit) {
        return work(MatchUnit{engine, unit, finder.get(), starts.value_or(indices)});
      },
      finder ? finder->chunk_width() : indices.width()};
}

/// Its parts add up, unless the caller replaces `merge`.
template <class Work>
auto match_phase(const Scheduler& scheduler, const MatchJob& job, Work work) {
  return Phase<std::invoke_result_t<Work&, const MatchUnit&>>{
      match_spec(scheduler, job), [job, work](const Engine& engine, Range indices) {
        return match_worker(engine, job, indices, work);
      }};
}

}  // namespace warpsieve::patterns
