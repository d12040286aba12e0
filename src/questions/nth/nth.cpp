// Counts up to the likeliest place of the prime, and then on or back from there, until so few
// primes are left that they can be listed. Only the first count may be by formula.
#include "questions/nth/nth.hpp"

#include <fmt/format.h>

#include <cmath>

#include "matches/matches.hpp"
#include "math/estimates.hpp"
#include "questions/tally/count.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

constexpr u64 kMostListed = 20'000;

WideRange all_numbers(const NthQuery& query, const Coverage& coverage) {
  return coverage.table.empty() ? WideRange(0, query.ceiling()) : coverage.range;
}

[[noreturn]] void run_out(const NthQuery& query, const std::string& how_many, WideRange coverage) {
  const u128 end = query.before ? coverage.start : coverage.stop;
  const std::string limit = end == 0 ? ""
                            : end == query.ceiling()
                                ? fmt::format(" and below 2^{}", query.bits)
                                : fmt::format(" in the table, which ends at {}", end);
  const bool is_one = how_many.ends_with(" 1");
  throw RequestError(fmt::format("there {} {} {} {} {}{}", is_one ? "is" : "are", how_many,
                                 is_one ? "prime" : "primes", query.before ? "before" : "after",
                                 query.origin, limit));
}

// All numbers on the query's side of the origin.
WideRange open_side(const NthQuery& query, WideRange coverage) {
  if (query.before ? query.origin <= coverage.start : query.origin >= coverage.stop)
    run_out(query, "no", coverage);
  const WideRange side = query.before ? WideRange{coverage.start, query.origin - 1}
                                      : WideRange{query.origin + 1, coverage.stop};
  if (static_cast<double>(query.n) > most_primes(side))
    run_out(query, query.n == 1 ? "no" : fmt::format("fewer than {}", query.n), coverage);
  return side;
}

// The near end of `open` that should hold this many primes, or all of it.
WideRange stretch_holding(double primes, WideRange open, bool before) {
  const auto widest = static_cast<double>(open.stop - open.start);
  const auto stretch = [&](double wanted_span) {
    const u128 span = std::max(wanted_span, 0.0) < widest
                          ? static_cast<u128>(std::max(wanted_span, 0.0))
                          : open.stop - open.start;
    return before ? WideRange{open.stop - span, open.stop}
                  : WideRange{open.start, open.start + span};
  };
  // Newton's method. It is at its limit well before the last step.
  WideRange found = stretch(0);
  for (int step = 0; step < 8; ++step) {
    const double spacing = std::log(static_cast<double>(before ? found.start : found.stop) + 3);
    const WideRange better = stretch(found.width() + (primes - likeliest_primes(found)) * spacing);
    if (std::exchange(found, better) == better) break;
  }
  return found;
}

}  // namespace

WideRange likely_range(const NthQuery& query) {
  return stretch_holding(static_cast<double>(query.n), open_side(query, all_numbers(query, {})),
                         query.before);
}

void name_job(const Scheduler& scheduler, const NthQuery& query) {
  // Checkpoints hold the 64-bit numbers on the query's side, if it has any.
  const WideRange side = open_side(query, all_numbers(query, {}));
  const bool is_narrow = query.origin < kMaxU64 || (query.before && query.origin == kMaxU64);
  scheduler.name_job(
      fmt::format("nth {} --{} {}", query.n, query.before ? "before" : "after", query.origin),
      is_narrow ? WideRange(side.start, std::min<u128>(side.stop, kMaxU64)) : Range{});
}

u128 nth_prime(const Scheduler& scheduler, const NthQuery& query, Method method) {
  name_job(scheduler, query);
  const Coverage& coverage = scheduler.engine().coverage;
  WideRange open = open_side(query, all_numbers(query, coverage));
  if (open.start <= 2 && open.stop >= 2) open.start = 2;  // so that a table from 2 on will do
  coverage.require(open);

  // The prime is the one with this number in `open`, counted from its top or its bottom.
  u64 left = query.n;
  bool downwards = query.before;
  for (;; method = Method::kSieve) {
    const auto wanted = static_cast<double>(left);
    const bool lists = left <= kMostListed && method == Method::kSieve;
    const WideRange stretch =
        stretch_holding(lists ? wanted + 2 * std::sqrt(wanted) + 10 : wanted, open, downwards);

    u128 passed = 0;
    if (lists) {
      const std::vector<u128> primes = collect_matches(scheduler, {}, stretch);
      if (primes.size() >= left) return primes[downwards ? primes.size() - left : left - 1];
      passed = primes.size();
    } else if (method == Method::kSieve) {
      scheduler.within_share(0.999, [&] { passed = count_wide_matches(scheduler, {}, stretch); });
    } else {
      scheduler.within_share(0.95, [&] { passed = count_by_formula(scheduler, stretch); });
    }

    if (passed >= left) {
      open = stretch;
      left = static_cast<u64>(passed - left + 1);
      downwards = !downwards;
      continue;
    }
    left -= static_cast<u64>(passed);
    if (stretch == open)
      run_out(query, left == query.n ? "no" : fmt::format("only {}", query.n - left),
              all_numbers(query, coverage));
    open = downwards ? WideRange{open.start, stretch.start - 1}
                     : WideRange{stretch.stop + 1, open.stop};
  }
}

}  // namespace warpsieve
