// Counts up to the likeliest place of the match, and then on or back from there, until so few
// matches are left that they can be listed.
#include <cmath>

#include "algorithms/counting/nth.hpp"
#include "algorithms/patterns/density.hpp"
#include "algorithms/patterns/match_phase.hpp"
#include "algorithms/patterns/matches.hpp"

namespace warpsieve {
namespace {

using namespace patterns;

constexpr u64 kMostListed = 20'000;

struct MemberList {
  std::vector<u64> members;

  MemberList& operator+=(const MemberList& more) {
    members.insert(members.end(), more.members.begin(), more.members.end());
    return *this;
  }
  void serialize(auto& archive) { archive(members); }
};

std::string origin_of(const NthQuery& nth, std::string_view prefix) {
  if (!nth.has_origin) return "";
  return fmt::format("{}{} {}", prefix, nth.before ? "before" : "after", nth.origin);
}

[[noreturn]] void run_out(const NthQuery& nth, const std::string& how_many,
                          const Coverage& coverage) {
  const bool is_one = how_many.ends_with(" 1");
  const std::string limit = !coverage.table.empty() ? " in the table"
                            : nth.before            ? ""
                                                    : " with all members below 2^64";
  throw RequestError(fmt::format("there {} {} {}{}{}", is_one ? "is" : "are", how_many,
                                 is_one ? "match" : "matches", origin_of(nth, " "), limit));
}

// The n of all matches on the query's side of the origin.
Range open_starts(const PatternQuery& query, const NthQuery& nth, const Coverage& coverage) {
  std::optional<Range> side = query.range_within(coverage.range);
  if (side && nth.has_origin) {
    if (nth.before ? nth.origin <= side->start : nth.origin >= side->stop)
      run_out(nth, "no", coverage);
    side = nth.before ? Range{side->start, nth.origin - 1} : Range{nth.origin + 1, side->stop};
  }
  if (side) side = query.starts_in(*side);
  // Far more than expected would overturn the conjecture of Hardy and Littlewood.
  if (!side || static_cast<double>(nth.n) > 2 * expected_matches(query, *side) + 1000)
    run_out(nth, side ? fmt::format("fewer than {}", nth.n) : "no", coverage);
  return *side;
}

Range near_end(Range open, u64 span, bool downwards) {
  return downwards ? Range{open.stop - span, open.stop} : Range{open.start, open.start + span};
}

// The near end of `open` that should hold this many matches, to one part in 4,000, or all of it.
Range stretch_holding(const PatternQuery& query, double matches, Range open, bool downwards) {
  u64 low = 0;
  u64 high = open.stop - open.start;
  while (high - low > high / 4000 + 1) {
    const auto middle = static_cast<u64>(std::sqrt((low + 1.0L) * high));
    (expected_matches(query, near_end(open, middle, downwards)) < matches ? low : high) =
        std::clamp(middle, low + 1, high - 1);
  }
  return near_end(open, high, downwards);
}

}  // namespace

Range likely_range(const PatternQuery& query, const NthQuery& nth) {
  const Range starts =
      stretch_holding(query, static_cast<double>(nth.n), open_starts(query, nth, {}), nth.before);
  return {starts.start, starts.stop + query.reach};
}

std::vector<u64> nth_match(const Scheduler& scheduler, const PatternQuery& query,
                           const NthQuery& nth) {
  const Coverage& coverage = scheduler.engine().coverage;
  Range open = open_starts(query, nth, coverage);
  scheduler.name_job(fmt::format("nth {}{} {}", nth.n, origin_of(nth, " --"), query.options()),
                     Range{});
  const auto list = [](const MatchUnit& unit) {
    MemberList part;
    unit.list(unit.work.indices, [&](std::span<const u64> more) {
      part += {{more.begin(), more.end()}};
    });
    return part;
  };

  // The match is the one with this number in `open`, counted from its top or its bottom.
  u64 left = nth.n;
  bool is_counted = false;
  for (bool downwards = nth.before;;) {
    // The last few are sought in short stretches, as a rare match may take long and come early.
    const double wanted = left > 16 ? static_cast<double>(left) : left / 4.0;
    Range starts = stretch_holding(query, wanted, open, downwards);
    // Counting all that is open again would gain nothing.
    if (starts == open && is_counted && left > kMostListed)
      starts = near_end(open, (open.stop - open.start) / 2, downwards);
    const Range range{starts.start, starts.stop + query.reach};

    u64 passed = 0;
    if (left <= kMostListed) {
      const MatchJob job{"members " + query.options(), query, range, {.lists = true}};
      std::vector<u64> members;
      scheduler.within_share(
          0.5, [&] { members = scheduler.run(match_phase(scheduler, job, list)).members; });
      passed = members.size() / query.size();
      if (passed >= left) {
        const auto own = std::span(members).subspan(
            (downwards ? passed - left : left - 1) * query.size(), query.size());
        return {own.begin(), own.end()};
      }
    } else {
      scheduler.within_share(0.99, [&] { passed = count_matches(scheduler, query, range); });
    }

    if (passed >= left) {
      open = starts;
      is_counted = true;
      left = passed - left + 1;
      downwards = !downwards;
      continue;
    }
    left -= passed;
    if (starts == open)
      run_out(nth, left == nth.n ? "no" : fmt::format("only {}", nth.n - left), coverage);
    open = downwards ? Range{open.start, starts.start - 1} : Range{starts.stop + 1, open.stop};
  }
}

}  // namespace warpsieve
