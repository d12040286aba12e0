// The sieve counts up to just short of where the prime should be, again and again, and lists the
// last stretch. The formula counts once, up to the likeliest place, and leaves the rest to the
// sieve.
#include "algorithms/counting/nth.hpp"

#include <fmt/format.h>

#include <cmath>

#include "algorithms/counting/count.hpp"
#include "algorithms/patterns/tuplets.hpp"
#include "algorithms/sieve_phase.hpp"
#include "math/estimates.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

constexpr u64 kMostListed = 20'000;

[[noreturn]] void run_out(const NthQuery& query, const std::string& how_many, Range coverage) {
  const u64 end = query.before ? coverage.start : coverage.stop;
  const std::string limit = end == 0         ? ""
                            : end == kMaxU64 ? " and below 2^64"
                                             : fmt::format(" in the table, which ends at {}", end);
  const bool is_one = how_many.ends_with(" 1");
  throw RequestError(fmt::format("there {} {} {} {} {}{}", is_one ? "is" : "are", how_many,
                                 is_one ? "prime" : "primes", query.before ? "before" : "after",
                                 query.origin, limit));
}

// All numbers on the query's side of the origin.
Range open_side(const NthQuery& query, Range coverage) {
  if (query.before ? query.origin <= coverage.start : query.origin >= coverage.stop)
    run_out(query, "no", coverage);
  const Range side = query.before ? Range{coverage.start, query.origin - 1}
                                  : Range{query.origin + 1, coverage.stop};
  if (static_cast<double>(query.n) > most_primes(side))
    run_out(query, query.n == 1 ? "no" : fmt::format("fewer than {}", query.n), coverage);
  return side;
}

// The near end of `open` that should hold this many primes, or all of it.
Range stretch_holding(double primes, Range open, bool before,
                      double (*estimate)(Range) = expected_primes) {
  const auto stretch = [&](u64 span) {
    return before ? Range{open.stop - span, open.stop} : Range{open.start, open.start + span};
  };
  u64 low = 0;
  for (u64 high = open.stop - open.start; low < high;) {
    const u64 middle = low + (high - low) / 2;
    if (estimate(stretch(middle)) < primes) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return stretch(low);
}

std::vector<u64> primes_in(const Scheduler& scheduler, Range range) {
  using Primes = std::vector<u64>;
  const auto append = [](Primes& all, std::span<const u64> more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  const auto list = [&](const SieveUnit& unit) {
    Primes primes;
    list_unit(unit, 1, [&](std::span<const u64> more) { append(primes, more); });
    return primes;
  };
  return scheduler.run(sieve_phase<Primes>({"primes", range}, list, append));
}

}  // namespace

Range likely_range(const NthQuery& query) {
  return stretch_holding(static_cast<double>(query.n), open_side(query, {0, kMaxU64}),
                         query.before);
}

void name_job(const Scheduler& scheduler, const NthQuery& query) {
  scheduler.name_job(
      fmt::format("nth {} --{} {}", query.n, query.before ? "before" : "after", query.origin),
      open_side(query, {0, kMaxU64}));
}

u64 nth_prime(const Scheduler& scheduler, const NthQuery& query, Method method) {
  name_job(scheduler, query);
  const Coverage& coverage = scheduler.engine().coverage;
  Range open = open_side(query, coverage.range);
  if (open.start <= 2 && open.stop >= 2) open.start = 2;  // so that a table from 2 on will do
  coverage.require(open);

  // The prime is the one with this number in `open`, counted from its top or its bottom.
  u64 left = query.n;
  bool downwards = query.before;
  const auto pass = [&](Range stretch, u64 primes) {
    left -= primes;
    if (stretch == open)
      run_out(query, left == query.n ? "no" : fmt::format("only {}", query.n - left),
              coverage.range);
    open = downwards ? Range{open.start, stretch.start - 1} : Range{stretch.stop + 1, open.stop};
  };

  if (method == Method::kCombinatorial) {
    const Range stretch =
        stretch_holding(static_cast<double>(left), open, downwards, likeliest_primes);
    u64 passed = 0;
    scheduler.within_share(0.95, [&] { passed = count_by_formula(scheduler, stretch); });
    if (passed < left) {
      pass(stretch, passed);
    } else {
      open = stretch;
      left = passed - left + 1;
      downwards = !downwards;
    }
  }

  for (double caution = 1;;) {
    const auto wanted = static_cast<double>(left);
    const bool lists = left <= kMostListed;
    const double aim =
        lists ? wanted + 2 * std::sqrt(wanted) + 10 : caution * (wanted - std::sqrt(wanted));
    const Range stretch = stretch_holding(aim, open, downwards);

    u64 passed = 0;
    if (lists) {
      const std::vector<u64> primes = primes_in(scheduler, stretch);
      if (primes.size() >= left) return primes[downwards ? primes.size() - left : left - 1];
      passed = primes.size();
    } else {
      scheduler.within_share(0.999, [&] { passed = count_by_sieving(scheduler, stretch); });
    }
    if (passed >= left) {
      caution *= 0.9;  // rare: the primes were denser than li(x) by more than their square root
    } else {
      pass(stretch, passed);
    }
  }
}

}  // namespace warpsieve
