#include "questions/race/race.hpp"

#include <algorithm>
#include <random>

#include "matches/matches.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {
namespace {

struct Result {
  std::vector<u64> changes;
  i64 lead = 0;
};

Result result_of(const Scheduler& scheduler, Range range, const Race& race) {
  Result result;
  const auto add = [&](u64 prime, u64 residue) {
    result.changes.insert(result.changes.end(), {prime, residue});
  };
  result.lead = run_race(scheduler, range, race, add).back().lead;
  return result;
}

Result by_definition(Range range, const Race& race) {
  Result result;
  list_matches(cpu_engine(), {}, range, [&](std::span<const u64> primes) {
    for (const u64 prime : primes) {
      const u64 residue = prime % race.modulus;
      result.lead += residue == race.first ? 1 : residue == race.second ? -1 : 0;
      const u64 leader = result.lead > 0 ? race.first : race.second;
      if (result.lead != 0 && (result.changes.empty() || result.changes.back() != leader))
        result.changes.insert(result.changes.end(), {prime, leader});
    }
  });
  return result;
}

TEST_CASE("a race has the changes of lead that its definition gives") {
  std::mt19937_64 random(6);
  const Engine engine = engines_under_test().front().engine;
  const u64 width = on_whole_gpu() ? 300'000'000 : engine.gpu ? 400'000 : 20'000'000;
  u64 changes = 0;
  for (const Race& race : {Race(3, 1, 2), Race(2, 0, 1), Race(10, 5, 2), Race(8, 3, 5),
                           Race(7, 5, 3), Race(1001, 2, 3), Race(999'983, 7, 11)}) {
    const u64 start = random() % 1'000'000'000'000;
    for (const Range range :
         {Range{0, width}, {3, 30}, {start, start + width}, {kMaxU64 - 9999, kMaxU64}}) {
      CAPTURE(race.modulus, range.start);
      const Result expected = by_definition(range, race);
      const Result found = result_of(engine, range, race);
      CHECK((found.changes == expected.changes));
      CHECK(found.lead == expected.lead);
      changes += expected.changes.size() / 2;
    }
  }
  CHECK(changes > 200);
}

TEST_CASE("the famous changes of lead are found") {
  const Engine engine = engines_under_test().front().engine;
  const bool is_emulated = engine.gpu && !on_whole_gpu();
  const std::vector<u64> changes =
      result_of(engine, {0, is_emulated ? 700'000U : 13'000'000U}, {4, 1, 3}).changes;
  for (const u64 prime : {26'861, 616'841, 12'306'137}) {
    if (is_emulated && prime > 700'000) continue;
    const auto change = std::ranges::find(changes, prime);
    CHECK((change != changes.end() && change[1] == 1));
  }
  if (!on_whole_gpu()) return;
  CHECK(result_of(engine, {0, 1'000'000'000'000}, {3, 1, 2}).changes.at(2) == 608'981'813'029);
}

TEST_CASE_IF(on_cpu() || on_whole_gpu(),
             "a race carries its lead and its leader from stage to stage") {
  const Engine engine = engines_under_test().front().engine;
  const Range range{0, 9'000'000'000};
  const Race race(9973, 2, 5);
  Result expected;
  std::vector<std::pair<u128, int>> steps;
  for (const auto& [residue, step] : {std::pair{race.first, 1}, {race.second, -1}}) {
    for (const u128 prime :
         collect_matches(cpu_engine(), Selection().within({race.modulus, residue}), range))
      steps.emplace_back(prime, step);
  }
  std::ranges::sort(steps);
  int leader = 0;
  for (const auto& [prime, step] : steps) {
    if (std::exchange(expected.lead, expected.lead + step) == 0 &&
        std::exchange(leader, step) != step)
      expected.changes.insert(expected.changes.end(),
                              {static_cast<u64>(prime), step > 0 ? race.first : race.second});
  }
  const Result found = result_of(engine, range, race);
  CHECK((found.changes == expected.changes));
  CHECK(found.lead == expected.lead);
}

}  // namespace
}  // namespace warpsieve::test
