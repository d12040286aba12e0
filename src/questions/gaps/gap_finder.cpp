// The search for gaps among all primes. A gap belongs to the unit that it starts in.
#include "questions/gaps/gap_finder.hpp"

#include <fmt/format.h>

#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve {
namespace gaps {
namespace {

// For a search whose least gap grows.
constexpr Widening kGapLegs{.first_width = 100'000, .growth = 32};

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
         (engine.gpu ? 1e-9 * kGpuNanosecondsToSelect * query.window.indices.width() / engine.speed
                     : 0);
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

// Its work takes a finder and a unit.
template <class Work>
auto search_phase(const char* question, const GapQuery& query, PhaseOutput output, Work work) {
  using Part = std::invoke_result_t<Work&, const GapFinder&, const WorkUnit&>;
  const std::optional<u128>& origin = query.window.origin;
  PhaseSpec spec{.id = fmt::format("{} --min {}{}", question, query.least,
                                   origin ? fmt::format(", from {}", *origin) : ""),
                 .indices = query.window.indices,
                 .grain = kWordWidth,
                 .output = std::move(output)};
  spec.cost.cpu_seconds = [query](Range indices, const Engine& cpu) {
    return estimated_seconds(cpu, query.within(indices));
  };
  const auto start = [=](const Engine& engine, Range indices) {
    const GapFinder finder = make_finder(engine, query.within(indices));
    return Worker<Part>{std::bind_front(work, finder), finder.chunk_width, finder.plan,
                        finder.chunk_seconds};
  };
  return Phase<Part>{spec, start};
}

// The gaps of a stretch that are larger than all before them in it.
struct Records {
  struct Ends {
    u128 prime = 0;
    u128 next = 0;

    u64 size() const { return static_cast<u64>(next - prime); }
    void serialize(auto& archive) { archive(prime, next); }
  };

  std::vector<Ends> gaps;

  void add(Ends gap) {
    if (gaps.empty() || gap.size() > gaps.back().size()) gaps.push_back(gap);
  }
  Records& operator+=(const Records& later) {
    for (const Ends gap : later.gaps) add(gap);
    return *this;
  }
  void serialize(auto& archive) { archive(gaps); }
};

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
  return {find, matches->chunk_width(), plan.name,
          chunk_seconds(engine, plan, *matches, query.window.indices)};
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
    if (!rest) return;
    const auto cut = [&](Range left) { return left.first(search.piece_width); };
    for_each_piece(*rest, cut, [&](Range piece) {
      const WideRange starts = query.window.starts_at(piece);
      sink(examine(search.find(starts), query, starts, engine.threads));
      if (own.progress) own.progress(piece);
    });
  };
  return {
      find, static_cast<double>(search.piece_width),
      plan.modulus == 0 ? "walks" : fmt::format("sieve of 1 modulo {}, and walks", plan.modulus),
      plan.seconds * static_cast<double>(search.piece_width) / query.window.indices.width()};
}

void search_gaps(const Scheduler& scheduler, WideRange range, GapFilter filter,
                 const PairSink& visit) {
  const GapOutput output{!range.narrow()};
  const files::ByteSink sink =
      reading_pairs([&](u128 prime, u128 next) { visit(next - prime, prime); }, output.is_wide);
  const auto search = [&](WideRange starts) {
    const u64 least = least_gap_for(filter, starts.start);
    for_each_window(scheduler, {}, starts, [&](const Window& window) {
      const auto write = [=](const GapFinder& finder, const WorkUnit& unit) {
        finder.find({unit.indices, unit.progress},
                    [&](std::span<const Gap> gaps) { output.write(window, gaps, unit.output); });
        return NoResult();
      };
      scheduler.run(
          search_phase("gaps", {window, least, range.stop}, output.to(sink, window, least), write));
    });
  };
  filter.merit > 0 ? for_each_leg(scheduler, range, kGapLegs, search) : search(range);
}

void search_records(const Scheduler& scheduler, WideRange range, const PairSink& visit) {
  scheduler.engine().coverage.require(range);
  u64 record = 0;
  const auto pass_on = [&](const Records& total) {
    for (const Records::Ends gap : total.gaps) {
      if (gap.size() > record) visit(record = gap.size(), gap.prime);
    }
  };
  const auto search = [&](const Window& window) {
    const auto find = [origin = window.start_at(0)](const GapFinder& finder, const WorkUnit& unit) {
      Records part;
      finder.find({unit.indices, unit.progress}, [&](std::span<const Gap> gaps) {
        for (const auto [index, size] : gaps) part.add({origin + index, origin + index + size});
      });
      return part;
    };
    Phase<Records> phase = search_phase("records", {window, record + 1, range.stop}, {}, find);
    phase.merge = [&](Records& total, const Records& part) { pass_on(total += part); };
    pass_on(scheduler.run(phase));  // which a checkpoint, or another rank, may have merged
  };
  for_each_leg(scheduler, range, kGapLegs,
               [&](WideRange leg) { for_each_window(scheduler, {}, leg, search); });
}

}  // namespace gaps

double gap_search_seconds(const Engine& engine, WideRange range, u64 least) {
  return estimate_over_windows({}, range, [&](const Window& window) {
    return gaps::estimated_seconds(engine, {window, least, range.stop});
  });
}

}  // namespace warpsieve
