#include "questions/gaps/gap_finder.hpp"

#include <fmt/format.h>

#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve::gaps {
namespace {

// What a whole GPU needs for each number to pick out gaps, beyond finding the primes.
constexpr double kGpuNanosecondsToSelect = 5e-5;

// Planning would take longer than sieving this many numbers below 2^64.
constexpr double kLeastPlannedOnCpu = 1e5;
constexpr double kLeastPlannedOnGpu = 1e9;

// Tests its way to the primes on both sides of a suspect. The size is 0 if the gap is not sought.
Gap gap_around(u128 suspect, const GapQuery& query, WideRange starts) {
  u128 prime = suspect;
  while (prime >= starts.start && !is_prime_by_trial_and_test(prime)) --prime;
  if (prime < starts.start || prime > starts.stop) return {};
  for (u128 next = suspect; next < query.last;) {
    if (!is_prime_by_trial_and_test(++next)) continue;
    if (next - prime < query.least) return {};
    return {static_cast<u64>(prime - query.window.start_at(0)), static_cast<u64>(next - prime)};
  }
  return {};
}

std::vector<Gap> examine(const std::vector<u128>& suspects, const GapQuery& query, WideRange starts,
                         u32 threads) {
  std::vector<Gap> gaps(suspects.size());
  parallel_for(gaps.size(), threads,
               [&](u64 i) { gaps[i] = gap_around(suspects[i], query, starts); });
  std::erase(gaps, Gap{});
  std::ranges::sort(gaps, {}, &Gap::index);
  gaps.erase(std::unique(gaps.begin(), gaps.end()), gaps.end());
  return gaps;
}

double complete_seconds(const Engine& engine, const GapQuery& query) {
  return plan_matches(engine, query.window, kGapUsage).seconds() +
         (engine.gpu ? 1e-9 * kGpuNanosecondsToSelect * query.window.indices.width() : 0);
}

std::optional<SearchPlan> quicker_plan(const Engine& engine, const GapQuery& query) {
  const bool is_narrow =
      query.window.indices.width() < (engine.gpu ? kLeastPlannedOnGpu : kLeastPlannedOnCpu);
  if (!can_choose_sieve(engine) || (is_narrow && !query.window.origin)) return std::nullopt;
  try {
    std::optional<SearchPlan> plan =
        plan_search(engine, query.window.starts_at(query.window.indices), query.least);
    return plan && plan->seconds < complete_seconds(engine, query) ? plan : std::nullopt;
  } catch (const MachineError&) {
    return std::nullopt;  // the complete sieve says how much memory it needs
  }
}

}  // namespace

GapFinder make_complete_finder(const Engine& engine, const GapQuery& query) {
  const MatchPlan plan = plan_matches(engine, query.window, kGapUsage);
  const std::shared_ptr<Matches> matches = plan.start();
  const auto find = [=, &engine](const Stretch& own, const GapSink& sink) {
    const std::optional<Range> ends =
        read_gaps({engine, *matches, own, {}}, query.window, {query.least}, {sink});
    if (!ends) return;
    const u128 last = query.window.start_at(ends->stop);
    sink(examine({last}, query, {last, last}, 1));
  };
  return {find, matches->chunk_width(), plan.name};
}

GapFinder make_quick_finder(const Engine& engine, const GapQuery& query, const SearchPlan& plan) {
  const SuspectSearch search = (engine.gpu ? start_on_gpu : start_on_cpu)(
      engine, query.window.starts_at(query.window.indices), plan);
  const auto find = [=, &engine](const Stretch& own, const GapSink& sink) {
    std::optional<Range> rest = own.range;
    // The search cannot serve the first few numbers, and those are too few to repay a GPU.
    if (query.window.starts_at(own.range).start < plan.least_start()) {
      const Range head = own.range.first(static_cast<u64>(plan.least_start()) - own.range.start);
      const Engine host = cpu::make_engine(engine.threads, engine.memory_cap);
      make_complete_finder(host, query.within(head)).find({head, own.progress}, sink);
      rest = own.range.after(head);
    }
    while (rest) {
      const Range piece = rest->first(search.piece_width);
      const WideRange starts = query.window.starts_at(piece);
      sink(examine(search.find(starts), query, starts, engine.threads));
      if (own.progress) own.progress(piece);
      rest = rest->after(piece);
    }
  };
  return {
      find, static_cast<double>(search.piece_width),
      plan.modulus == 0 ? "walks" : fmt::format("sieve of 1 modulo {}, and walks", plan.modulus)};
}

GapFinder make_finder(const Engine& engine, const GapQuery& query) {
  try {
    if (const std::optional<SearchPlan> plan = quicker_plan(engine, query))
      return make_quick_finder(engine, query, *plan);
  } catch (const MachineError&) {
    // The complete sieve needs less memory, or says how much.
  }
  return make_complete_finder(engine, query);
}

double estimated_seconds(const Engine& engine, const GapQuery& query) {
  const std::optional<SearchPlan> plan = quicker_plan(engine, query);
  return plan ? plan->seconds : complete_seconds(engine, query);
}

}  // namespace warpsieve::gaps
