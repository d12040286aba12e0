#include "questions/gaps/gap_finder.hpp"

#include "matches/boundary_pairs.hpp"
#include "matches/finder.hpp"
#include "matches/sieve_phase.hpp"
#include "math/primality/is_prime.hpp"
#include "platform/threads.hpp"
#include "sieve/cpu/cpu_engine.hpp"

namespace warpsieve::gaps {
namespace {

using GapSink = std::function<void(std::span<const GapEnds>)>;

// What a whole GPU needs for each number to pick out gaps, beyond the usual fold.
constexpr double kGpuNanosecondsToSelect = 5e-5;

// Planning would take longer than sieving this many numbers below 2^64.
constexpr double kLeastPlannedOnCpu = 1e5;
constexpr double kLeastPlannedOnGpu = 1e9;

// So many gaps stay in the cache while they are passed on.
constexpr std::size_t kGapsAtOnce = 8192;

// Tests its way to the primes on both sides of a suspect.
std::optional<GapEnds> gap_around(u128 suspect, const GapQuery& query, WideRange starts) {
  u128 prime = suspect;
  while (prime >= starts.start && !is_prime_by_trial_and_test(prime)) --prime;
  if (prime < starts.start || prime > starts.stop) return std::nullopt;
  const std::optional<u128> next = next_prime(suspect, query.last);
  if (!next || *next - prime < query.least) return std::nullopt;
  return GapEnds{prime, *next};
}

std::vector<GapEnds> examine(const std::vector<u128>& suspects, const GapQuery& query,
                             WideRange starts, u32 threads) {
  std::vector<GapEnds> gaps(suspects.size());
  parallel_for(gaps.size(), threads, [&](u64 i) {
    gaps[i] = gap_around(suspects[i], query, starts).value_or(GapEnds{});
  });
  std::erase(gaps, GapEnds{});
  std::ranges::sort(gaps, {}, &GapEnds::prime);
  gaps.erase(std::unique(gaps.begin(), gaps.end()), gaps.end());
  return gaps;
}

// The last prime below 2^64 is followed by one that the sieve has no bit for.
GapFinder select_from_bits(const Engine& engine, const GapQuery& query) {
  const Margin margin{kBeyondAnyGap, static_cast<u64>(std::min<u128>(query.last, kMaxU64))};
  const std::shared_ptr sieve = engine.source->prepare(margin.added_to(query.indices), Need::kBits);
  const auto find = [=](const Stretch& own, const GapSink& sink) {
    std::vector<GapEnds> gaps;
    const auto take = [&](std::span<const u64> ends) {
      while (!ends.empty() && ends[ends.size() - 2] > own.range.stop)
        ends = ends.first(ends.size() - 2);
      for (; !ends.empty(); ends = ends.subspan(2 * gaps.size())) {
        gaps.resize(std::min(ends.size() / 2, kGapsAtOnce));
        for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = {ends[2 * i], ends[2 * i + 1]};
        sink(gaps);
      }
    };
    BoundaryPairs boundaries(own.range, [&](u64 prime, u64 next) {
      if (next - prime >= query.least) take(std::array{prime, next});
    });
    select_primes(*sieve, {margin.added_to(own.range), own.progress},
                  GapSelector{static_cast<u32>(std::min<u64>(query.least, kMaxU32))},
                  {[&](const FoldResult& piece) { boundaries.cross(piece); }, take, true});
    if (query.last > kMaxU64 && own.range.stop > kMaxU64 - kBeyondAnyGap)
      sink(examine({kMaxU64}, query, own.range, 1));
  };
  return {find, usual_chunk_width(*sieve, query.indices)};
}

GapFinder select_from_list(const Engine& engine, const GapQuery& query) {
  const std::shared_ptr finder =
      patterns::make_finder(engine, query.window, query.indices, {.lists = true});
  const auto find = [=](const Stretch& own, const GapSink& sink) {
    u128 last = 0;
    finder->list_wide(own, [&](std::span<const u128> primes) {
      std::vector<GapEnds> gaps;
      for (const u128 prime : primes) {
        if (last != 0 && prime - last >= query.least) gaps.push_back({last, prime});
        last = prime;
      }
      sink(gaps);
    });
    if (last != 0) sink(examine({last}, query, {last, last}, 1));
  };
  return {find, finder->chunk_width()};
}

double complete_seconds(const Engine& engine, const GapQuery& query) {
  const double width = query.indices.width();
  return patterns::estimated_seconds(engine, query.window, query.indices, {.lists = true}) +
         (engine.gpu ? 1e-9 * kGpuNanosecondsToSelect * width : 0);
}

std::optional<SearchPlan> quicker_plan(const Engine& engine, const GapQuery& query) {
  const bool is_narrow =
      query.indices.width() < (engine.gpu ? kLeastPlannedOnGpu : kLeastPlannedOnCpu);
  if (!patterns::can_choose_sieve(engine) || (is_narrow && !query.window.origin))
    return std::nullopt;
  try {
    std::optional<SearchPlan> plan =
        plan_search(engine, query.window.numbers_of(query.indices), query.least);
    return plan && plan->seconds < complete_seconds(engine, query) ? plan : std::nullopt;
  } catch (const MachineError&) {
    return std::nullopt;  // the complete sieve says how much memory it needs
  }
}

}  // namespace

std::optional<u128> next_prime(u128 number, u128 last, u64 step) {
  while (number < last && last - number >= step) {
    if (is_prime_by_trial_and_test(number += step)) return number;
  }
  return std::nullopt;
}

GapFinder make_complete_finder(const Engine& engine, const GapQuery& query) {
  return query.window.origin ? select_from_list(engine, query) : select_from_bits(engine, query);
}

GapFinder make_quick_finder(const Engine& engine, const GapQuery& query, const SearchPlan& plan) {
  const SuspectSearch search = (engine.gpu ? start_on_gpu : start_on_cpu)(
      engine, query.window.numbers_of(query.indices), plan);
  const auto find = [=, &engine](const Stretch& own, const GapSink& sink) {
    std::optional<Range> rest = own.range;
    // The search cannot serve the first few numbers, and those are too few to repay a GPU.
    if (query.window.numbers_of(own.range).start < plan.least_start()) {
      GapQuery head = query;
      head.indices = own.range.first(static_cast<u64>(plan.least_start()) - own.range.start);
      const Engine host = cpu::make_engine(engine.threads, engine.memory_cap);
      make_complete_finder(host, head).find({head.indices, own.progress}, sink);
      rest = own.range.after(head.indices);
    }
    while (rest) {
      const Range piece = rest->first(search.piece_width);
      const WideRange starts = query.window.numbers_of(piece);
      sink(examine(search.find(starts), query, starts, engine.threads));
      if (own.progress) own.progress(piece);
      rest = rest->after(piece);
    }
  };
  return {find, static_cast<double>(search.piece_width)};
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
