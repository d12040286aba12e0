// Counts of matches by residue, and running counts. For each stretch between two steps, a unit's
// output has the pairs (residue, count) that are not zero, and then (kEndOfStretch, its last
// number).
#include <algorithm>
#include <utility>

#include "matches/density.hpp"
#include "matches/match_phase.hpp"
#include "matches/matches.hpp"
#include "matches/sieve_phase.hpp"
#include "matches/windows.hpp"
#include "questions/tally/residues.hpp"

namespace warpsieve {
namespace {

using namespace patterns;

constexpr u64 kEndOfStretch = kMaxU64;

// With fewer matches in a step, listing them all is quicker than starting a count for each step.
constexpr double kLeastMatchesToCount = 1e5;

// From here on, a GPU is kept busy by one stretch at a time.
constexpr u64 kLeastStepForGpu = 20'000'000'000;

// Each of the host's threads clears and merges all counters, which this many primes in each repay.
constexpr double kLeastPrimesInCounter = 64;

// The numbers whose stretches have room among a fold's counters, wherever they start.
u64 widest_fold(u64 step, u32 modulus) { return step * (kMostCounters / modulus - 1); }

// Walks through a unit's stretches, and writes the counts of each.
class Stretches {
 public:
  Stretches(Range own, u64 step, u32 modulus, const files::ByteSink& output)
      : rest_(own), step_(step), output_(output), counts_(modulus) {
    find_current();
  }

  bool are_left() const { return rest_.has_value(); }
  Range current() const { return current_; }
  std::span<u64> counts() { return counts_; }

  void close_current() {
    for (u64 residue = 0; residue < counts_.size(); ++residue) {
      if (counts_[residue] != 0)
        pairs_.insert(pairs_.end(), {residue, std::exchange(counts_[residue], 0)});
    }
    pairs_.insert(pairs_.end(), {kEndOfStretch, current_.stop});
    rest_ = rest_->after(current_);
    if (rest_) find_current();
    if (!rest_ || pairs_.size() > 8192) flush();
  }

  void flush() {
    if (!pairs_.empty()) output_(files::bytes_of(pairs_));
    pairs_.clear();
  }

 private:
  void find_current() { current_ = rest_->up_to_multiple(step_); }

  std::optional<Range> rest_;
  Range current_;
  u64 step_;
  const files::ByteSink& output_;
  std::vector<u64> counts_;
  std::vector<u64> pairs_;
};

// The n of the matches that a running count reaches within `numbers`.
std::optional<Range> starts_ending_in(const Selection& query, Range numbers) {
  if (numbers.stop < query.reach) return std::nullopt;
  return Range{numbers.start - std::min<u64>(numbers.start, query.reach),
               numbers.stop - query.reach};
}

void count_each_stretch(const MatchUnit& unit, const Selection& query, Stretches stretches) {
  while (stretches.are_left()) {
    if (const std::optional<Range> starts = starts_ending_in(query, stretches.current()))
      stretches.counts().front() = unit.count(*starts);
    stretches.close_current();
    stretches.flush();
  }
}

void list_all_stretches(const MatchUnit& unit, const Selection& query, Stretches stretches) {
  const std::span<u64> counts = stretches.counts();
  if (const std::optional<Range> starts = starts_ending_in(query, unit.work.indices)) {
    unit.list(*starts, [&](std::span<const u64> members) {
      for (std::size_t first = 0; first < members.size(); first += query.size()) {
        const auto n = static_cast<u64>(query.start_of(members[first]));
        while (n + query.reach > stretches.current().stop) stretches.close_current();
        ++counts[counts.size() == 1 ? 0 : n % counts.size()];
      }
      stretches.flush();
    });
  }
  while (stretches.are_left()) stretches.close_current();
}

void tally_all_stretches(const MatchUnit& unit, const Selection& query, u64 step, u32 modulus) {
  Stretches stretches(unit.work.indices, step, modulus, unit.work.output);
  while (stretches.are_left() && stretches.current().stop < query.reach) stretches.close_current();
  if (!stretches.are_left()) return;

  const Range first = stretches.current();
  const auto take = [&](std::span<const WideSum> totals) {
    for (; !totals.empty(); totals = totals.subspan(modulus)) {
      for (u32 residue = 0; residue < modulus; ++residue)
        stretches.counts()[residue] = static_cast<u64>(totals[residue].low);
      stretches.close_current();
    }
    stretches.flush();
  };
  unit.tally_steps(starts_ending_in(query, {first.start, unit.work.indices.stop}).value(),
                   std::nullopt, {first.stop - query.reach, step, modulus}, take);
}

void fold_each_stretch(const SieveUnit& unit, Stretches stretches) {
  while (stretches.are_left()) {
    add_prime_residues(unit.engine, unit.sieve, {stretches.current(), unit.stretch.progress},
                       stretches.counts());
    stretches.close_current();
    stretches.flush();
  }
}

// Each chunk's fold has the counts of all its stretches.
void fold_many_stretches(const SieveUnit& unit, u64 step, u32 modulus) {
  Stretches stretches(unit.own, step, modulus, unit.output);
  const std::span<u64> counts = stretches.counts();
  const FoldSink take = [&](const FoldResult& piece) {
    for (std::size_t first = 0; first < piece.counters.size(); first += modulus) {
      std::transform(counts.begin(), counts.end(), &piece.counters[first], counts.begin(),
                     std::plus());
      const Range stretch = stretches.current();
      if (stretch.stop > piece.range.stop) break;
      for (const u64 prime : kPrimesWithoutBits)
        counts[prime % modulus] += stretch.contains(prime) ? 1 : 0;
      stretches.close_current();
    }
    stretches.flush();
  };
  const CountStepResidues fold{{}, {{}, step}, modulus};
  const auto within_counters = [&](Range rest) { return rest.first(widest_fold(step, modulus)); };
  for_each_chunk(unit.sieve, unit.stretch, {Need::kBits, within_counters},
                 [&](Range chunk) { return start_fold(unit.sieve, chunk, fold, take); });
}

std::string residue_question(const Selection& query, u32 modulus) {
  return fmt::format("count {}, by residue modulo {}", query.options(), modulus);
}

std::vector<u64> count_window_residues(const Scheduler& scheduler, const Selection& query,
                                       Range range, u32 modulus) {
  if (query.is_primes()) return count_residues(scheduler, range, modulus);
  const auto count = [&](const MatchUnit& unit) {
    ResidueCounts part{std::vector<u64>(modulus)};
    unit.list_either(query, [&]<class Number>(std::span<const Number> members) {
      for (std::size_t first = 0; first < members.size(); first += query.size())
        ++part.counts[static_cast<Number>(query.start_of(members[first])) % modulus];
    });
    return part;
  };
  const MatchJob job{residue_question(query, modulus), query, range, {.lists = true}};
  return run_residue_phase(scheduler, match_phase(scheduler, job, count), modulus);
}

// A count of each class on its own never lists a match, but has to start its own sieve.
bool counts_each_class(const Engine& engine, const Selection& query, WideRange range, u32 modulus) {
  constexpr u32 kMostClassesCounted = 1000;
  constexpr double kLeastMatchesOfClass = 1e6;
  return can_choose_sieve(engine) && query.residue_class.is_all() &&
         modulus <= kMostClassesCounted &&
         estimate_over_windows(query, range, expected_matches) > kLeastMatchesOfClass * modulus;
}

}  // namespace

std::vector<u64> count_match_residues(const Scheduler& scheduler, const Selection& query,
                                      WideRange range, u32 modulus) {
  if (query.is_primes() && range.narrow())
    return count_residues(scheduler, *range.narrow(), modulus);
  scheduler.name_job(residue_question(query, modulus), range);
  ResidueCounts total{std::vector<u64>(modulus)};
  if (counts_each_class(scheduler.engine(), query, range, modulus)) {
    for (u32 residue = 0; residue < modulus; ++residue) {
      scheduler.within_share(1.0 / (modulus - residue), [&] {
        total.counts[residue] = static_cast<u64>(
            count_wide_matches(scheduler, query.within({modulus, residue}), range));
      });
    }
  } else {
    for_each_window(scheduler, query, range, [&](const Selection& own, Range window) {
      total += {count_window_residues(scheduler, own, window, modulus)};
    });
  }
  return std::move(total.counts);
}

void count_matches_every(const Scheduler& scheduler, const Selection& query, Range range, u64 step,
                         u32 modulus, const ResidueRowSink& row) {
  std::vector<u64> totals(modulus);
  const auto add = [&](u64 residue, u64 value) {
    if (residue != kEndOfStretch) {
      totals.at(residue) += value;
    } else if (value == range.stop || (value % step == 0 && value > range.start)) {
      row(value, totals);
    }
  };
  const double matches_per_step = members_per_number(query, range) / query.size() * step;
  const bool takes_steps =
      matches_per_step > kLeastMatchesToCount + modulus && (modulus == 1 || query.is_primes());
  const MatchJob job{
      fmt::format("count {} --every {}, by residue modulo {}", query.options(), step, modulus),
      query,
      range,
      takes_steps ? Usage{.widest_stretch = static_cast<double>(step)} : Usage{.lists = true},
      {reading_pairs(add), 16 * (1 + std::min<double>(matches_per_step, modulus)) / step, true}};

  const auto start = [&](const Engine& engine, Range indices) {
    const bool folds_many =
        engine.gpu ? step < kLeastStepForGpu
                   : !takes_steps && matches_per_step > kLeastPrimesInCounter * modulus;
    // A chunk is never less than a word.
    if (folds_many && query.is_primes() && widest_fold(step, modulus) >= kWordWidth) {
      return sieve_worker(engine, indices, Need::kBits, {}, [&](const SieveUnit& unit) {
        fold_many_stretches(unit, step, modulus);
        return NoResult{};
      });
    }
    if (takes_steps && query.is_primes()) {
      return sieve_worker(engine, indices, Need::kBits, {}, [&](const SieveUnit& unit) {
        fold_each_stretch(unit, {unit.own, step, modulus, unit.output});
        return NoResult{};
      });
    }
    const std::optional<Usage> usage = usage_for_tally(step, matches_per_step, modulus);
    if (usage && (engine.gpu || !takes_steps)) {
      return match_worker(engine, {job.id, query, range, *usage}, indices,
                          [&](const MatchUnit& unit) {
                            tally_all_stretches(unit, query, step, modulus);
                            return NoResult{};
                          });
    }
    return match_worker(engine, job, indices, [&](const MatchUnit& unit) {
      (takes_steps ? count_each_stretch : list_all_stretches)(
          unit, query, {unit.work.indices, step, modulus, unit.work.output});
      return NoResult{};
    });
  };
  scheduler.run(Phase<NoResult>{match_spec(scheduler, job), start});
}

}  // namespace warpsieve
