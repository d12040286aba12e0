// Counts up to just short of where the prime should be, again and again, and lists the last
// stretch.
#include "algorithms/counting/nth.hpp"

#include <fmt/core.h>

#include <cmath>

#include "algorithms/patterns/tuplets.hpp"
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
  throw RequestError(fmt::format("there are {} primes {} {}{}", how_many,
                                 query.before ? "before" : "after", query.origin, limit));
}

// All numbers on the query's side of the origin.
Range open_side(const NthQuery& query, Range coverage) {
  if (query.before ? query.origin <= coverage.start : query.origin >= coverage.stop)
    run_out(query, "no", coverage);
  const Range side = query.before ? Range{coverage.start, query.origin - 1}
                                  : Range{query.origin + 1, coverage.stop};
  if (static_cast<double>(query.n) > most_primes(side))
    run_out(query, fmt::format("fewer than {}", query.n), coverage);
  return side;
}

// The near end of `open` that should hold this many primes, or all of it.
Range stretch_holding(double primes, Range open, bool before) {
  const auto stretch = [&](u64 span) {
    return before ? Range{open.stop - span, open.stop} : Range{open.start, open.start + span};
  };
  u64 low = 0;
  for (u64 high = open.stop - open.start; low < high;) {
    const u64 middle = low + (high - low) / 2;
    if (expected_primes(stretch(middle)) < primes) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return stretch(low);
}

}  // namespace

Range likely_range(const NthQuery& query) {
  return stretch_holding(static_cast<double>(query.n), open_side(query, {0, kMaxU64}),
                         query.before);
}

u64 nth_prime(const Crew& crew, const NthQuery& query, const ProgressCallback& progress) {
  Engine& engine = crew.first();
  Range open = open_side(query, engine.coverage());
  if (open.start <= 2 && open.stop >= 2) open.start = 2;  // so that a table from 2 on will do
  engine.require_covered(open);
  double caution = 1;
  for (u64 left = query.n;;) {
    const auto wanted = static_cast<double>(left);
    const bool lists = left <= kMostListed;
    const double aim =
        lists ? wanted + 2 * std::sqrt(wanted) + 10 : caution * (wanted - std::sqrt(wanted));
    const Range stretch = stretch_holding(aim, open, query.before);

    std::vector<u64> primes;
    if (lists) {
      list_tuplets(engine, {stretch}, 1, [&](std::span<const u64> more) {
        primes.insert(primes.end(), more.begin(), more.end());
      });
      if (primes.size() >= left) return primes[query.before ? primes.size() - left : left - 1];
    }
    const u64 passed =
        lists ? primes.size()
              : count_tuplets(crew, {stretch, left == query.n ? progress : nullptr}, 1);
    if (passed >= left) {
      caution *= 0.9;  // rare: the primes were denser than li(x) by more than their square root
      continue;
    }
    left -= passed;
    if (stretch == open) run_out(query, fmt::format("only {}", query.n - left), engine.coverage());
    open = query.before ? Range{open.start, stretch.start - 1} : Range{stretch.stop + 1, open.stop};
  }
}

}  // namespace warpsieve
