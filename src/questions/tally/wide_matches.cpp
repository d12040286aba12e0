// The questions about matches, for any range below 2^128.
#include "matches/match_phase.hpp"
#include "matches/matches.hpp"
#include "matches/windows.hpp"

namespace warpsieve {
namespace {

using namespace patterns;

struct MemberList {
  std::vector<u128> members;

  MemberList& operator+=(const MemberList& more) {
    members.insert(members.end(), more.members.begin(), more.members.end());
    return *this;
  }
  void serialize(auto& archive) { archive(members); }
};

}  // namespace

u128 count_wide_matches(const Scheduler& scheduler, const Selection& query, WideRange range) {
  u128 count = 0;
  for_each_window(scheduler, query, range, [&](const Selection& own, Range window) {
    count += count_matches(scheduler, own, window);
  });
  return count;
}

WideSum sum_wide_matches(const Scheduler& scheduler, const Selection& query, WideRange range) {
  const auto add_up = [](const MatchUnit& unit) {
    return unit.sum(unit.work.indices, Summand::kValue);
  };
  WideSum sum;
  for_each_window(scheduler, query, range, [&](const Selection& own, Range window) {
    const MatchJob job{"sum " + own.options(), own, window, {.sums = true}};
    sum += own.origin ? scheduler.run(match_phase(scheduler, job, add_up))
                      : WideSum{sum_matches(scheduler, own, window)};
  });
  return sum;
}

void list_wide_matches(const Scheduler& scheduler, const Selection& query, WideRange range,
                       const WideNumberSink& sink) {
  const auto write = [](const MatchUnit& unit) {
    unit.list_wide(unit.work.indices, [&](std::span<const u128> members) {
      unit.work.output(files::bytes_of(members));
    });
    return 0;
  };
  for_each_window(scheduler, query, range, [&](const Selection& own, Range window) {
    const PhaseOutput output{
        [&](std::span<const u8> bytes) { sink(files::values_in<u128>(bytes)); },
        sizeof(u128) * members_per_number(own, window)};
    run_list_phases(scheduler,
                    {"wide members " + own.options(), own, window, {.lists = true}, output}, write);
  });
}

std::vector<u128> collect_matches(const Scheduler& scheduler, const Selection& query,
                                  WideRange range) {
  const auto collect = [](const MatchUnit& unit) {
    MemberList part;
    unit.list_wide(unit.work.indices, [&](std::span<const u128> more) {
      part += {{more.begin(), more.end()}};
    });
    return part;
  };
  MemberList all;
  for_each_window(scheduler, query, range, [&](const Selection& own, Range window) {
    const MatchJob job{"collect " + own.options(), own, window, {.lists = true}};
    all += scheduler.run(match_phase(scheduler, job, collect));
  });
  return std::move(all.members);
}

}  // namespace warpsieve
