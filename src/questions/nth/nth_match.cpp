// Counts up to the likeliest place of the match, and then on or back from there, until so few
// matches are left that they can be listed.
#include <fmt/format.h>

#include <cmath>

#include "matches/density.hpp"
#include "matches/matches.hpp"
#include "matches/windows.hpp"
#include "questions/nth/nth.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve {
namespace {

using namespace patterns;

constexpr u64 kMostListed = 20'000;

double expected_starts(const Selection& query, WideRange starts) {
  return estimate_over_windows(query, {starts.start, starts.stop + query.reach}, expected_matches);
}

std::string origin_of(const NthQuery& nth, std::string_view prefix) {
  if (!nth.has_origin) return "";
  return fmt::format("{}{} {}", prefix, nth.before ? "before" : "after", nth.origin);
}

[[noreturn]] void run_out(const NthQuery& nth, const std::string& how_many,
                          const Coverage& coverage) {
  const bool is_one = how_many.ends_with(" 1");
  const std::string limit = !coverage.table.empty() ? " in the table"
                            : nth.before            ? ""
                                         : fmt::format(" with all members below 2^{}", nth.bits);
  throw RequestError(fmt::format("there {} {} {}{}{}", is_one ? "is" : "are", how_many,
                                 is_one ? "match" : "matches", origin_of(nth, " "), limit));
}

// The n of all matches on the query's side of the origin.
WideRange open_starts(const Selection& query, const NthQuery& nth, const Coverage& coverage) {
  std::optional<WideRange> side = query.range_within(coverage.range);
  if (const std::optional<u128> last = query.last_start(nth.ceiling());
      last && coverage.table.empty())
    side = WideRange(0, *last + query.reach);
  if (side && nth.has_origin) {
    if (nth.before ? nth.origin <= side->start : nth.origin >= side->stop)
      run_out(nth, "no", coverage);
    side = nth.before ? WideRange(side->start, std::min(nth.origin - 1, side->stop))
                      : WideRange(nth.origin + 1, side->stop);
  }
  if (side && side->stop - side->start < query.reach) side.reset();
  if (side) side->stop -= query.reach;
  // Far more than expected would overturn the conjecture of Hardy and Littlewood.
  if (!side || static_cast<double>(nth.n) > 2 * expected_starts(query, *side) + 1000)
    run_out(nth, side ? fmt::format("fewer than {}", nth.n) : "no", coverage);
  return *side;
}

WideRange near_end(WideRange open, u128 span, bool downwards) {
  return downwards ? WideRange{open.stop - span, open.stop}
                   : WideRange{open.start, open.start + span};
}

// The near end of `open` that should hold this many matches, to one part in 4,000, or all of it.
WideRange stretch_holding(const Selection& query, double matches, WideRange open, bool downwards) {
  u128 low = 0;
  u128 high = open.stop - open.start;
  while (high - low > high / 4000 + 1) {
    const auto middle = static_cast<u128>(std::sqrt((low + 1.0L) * high));
    (expected_starts(query, near_end(open, middle, downwards)) < matches ? low : high) =
        std::clamp(middle, low + 1, high - 1);
  }
  // Where the matches begin only far along, that part of the way can hold any number of them.
  const auto expected_within = [&](u128 span) {
    return expected_starts(query, near_end(open, span, downwards));
  };
  while (high - low > 1 && expected_within(high) > 2 * matches + kMostListed) {
    const u128 middle = low + (high - low) / 2;
    (expected_within(middle) < matches ? low : high) = middle;
  }
  return near_end(open, high, downwards);
}

}  // namespace

WideRange likely_range(const Selection& query, const NthQuery& nth) {
  const WideRange starts =
      stretch_holding(query, static_cast<double>(nth.n), open_starts(query, nth, {}), nth.before);
  return {starts.start, starts.stop + query.reach};
}

std::vector<u128> nth_match(const Scheduler& scheduler, const Selection& query,
                            const NthQuery& nth) {
  const Coverage& coverage = scheduler.engine().coverage;
  WideRange open = open_starts(query, nth, coverage);
  scheduler.name_job(fmt::format("nth {}{} {}", nth.n, origin_of(nth, " --"), query.options()),
                     Range{});

  // The match is the one with this number in `open`, counted from its top or its bottom.
  u64 left = nth.n;
  bool is_counted = false;
  for (bool downwards = nth.before;;) {
    // The last few are sought in short stretches, as a rare match may take long and come early.
    const double wanted = left > 16 ? static_cast<double>(left) : left / 4.0;
    WideRange starts = stretch_holding(query, wanted, open, downwards);
    // Counting all that is open again would gain nothing.
    if (starts == open && is_counted && left > kMostListed)
      starts = near_end(open, (open.stop - open.start) / 2, downwards);
    const WideRange range{starts.start, starts.stop + query.reach};

    u128 passed = 0;
    if (left <= kMostListed) {
      std::vector<u128> members;
      scheduler.within_share(0.5, [&] { members = collect_matches(scheduler, query, range); });
      passed = members.size() / query.size();
      if (passed >= left) {
        const auto own = std::span(members).subspan(
            (downwards ? passed - left : left - 1) * query.size(), query.size());
        return {own.begin(), own.end()};
      }
    } else {
      scheduler.within_share(0.99, [&] { passed = count_wide_matches(scheduler, query, range); });
    }

    if (passed >= left) {
      open = starts;
      is_counted = true;
      left = static_cast<u64>(passed - left + 1);
      downwards = !downwards;
      continue;
    }
    left -= static_cast<u64>(passed);
    if (starts == open)
      run_out(nth, left == nth.n ? "no" : fmt::format("only {}", nth.n - left), coverage);
    open =
        downwards ? WideRange{open.start, starts.start - 1} : WideRange{starts.stop + 1, open.stop};
  }
}

}  // namespace warpsieve
