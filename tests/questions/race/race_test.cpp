#include "questions/race/race.hpp"

#include <algorithm>
#include <random>

#include "questions/list/list.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/platform.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {
namespace {

struct Result {
  std::vector<u64> changes;
  i64 lead = 0;
};

Race race_of(u64 modulus, u64 first, u64 second) { return {modulus, {{{first}, {second}}}}; }

Result result_of(const Scheduler& scheduler, Range range, const Race& race,
                 const Selection& selection = {}) {
  Result result;
  const auto add = [&](u64 n, u64 residue) {
    result.changes.insert(result.changes.end(), {n, residue});
  };
  const std::vector<Lead> leads = run_race(scheduler, selection, range, race, add);
  CHECK(range.contains(leads.front().x));
  CHECK(leads.back().x == range.stop);
  result.lead = leads.back().lead;
  return result;
}

// Takes the n of all matches that count, and reports the changes from `start` on.
Result by_definition(const std::vector<u64>& matches, const Race& race, u64 start = 0) {
  Result result;
  std::optional<u64> leader;
  for (const u64 n : matches) {
    result.lead += std::ranges::count(race.sides[0], n % race.modulus) -
                   std::ranges::count(race.sides[1], n % race.modulus);
    const u64 ahead = race.sides[result.lead > 0 ? 0 : 1].front();
    if (result.lead != 0 && std::exchange(leader, ahead) != ahead && n >= start)
      result.changes.insert(result.changes.end(), {n, ahead});
  }
  return result;
}

std::vector<u64> primes_in(Range range, const Selection& selection = {}) {
  std::vector<u64> primes;
  list_matches(cpu_engine(), selection, range, NumberSink([&](std::span<const u64> more) {
                 primes.insert(primes.end(), more.begin(), more.end());
               }));
  return primes;
}

// Looks at each n. Small members are looked up in a plain sieve, and the others go to GMP.
std::vector<u64> matches_in(Range range, const Selection& selection) {
  static const std::vector<u8> is_composite = [] {
    std::vector<u8> marks(5'000'000);
    marks[0] = marks[1] = 1;
    for (u64 p = 2; p * p < marks.size(); ++p) {
      for (u64 multiple = p * p; marks[p] == 0 && multiple < marks.size(); multiple += p)
        marks[multiple] = 1;
    }
    return marks;
  }();
  std::vector<u64> matches;
  for (u128 n = range.start; n + selection.reach <= range.stop; ++n) {
    const auto is_prime = [&](LinearForm form) {
      const u128 member = form.a * n + form.b;
      return member < is_composite.size() ? is_composite[member] == 0
                                          : verify::is_prime_by_gmp(member);
    };
    const auto fits = [&](const Pattern& own) { return std::ranges::all_of(own, is_prime); };
    if (n % selection.residue_class.modulus == selection.residue_class.residue &&
        std::ranges::any_of(selection.patterns, fits))
      matches.push_back(static_cast<u64>(n));
  }
  return matches;
}

void check_same(const Result& found, const Result& expected) {
  CHECK((found.changes == expected.changes));
  CHECK(found.lead == expected.lead);
}

const Race kSquaresModulo5{5, {{{1, 4}, {2, 3}}}};

std::vector<Selection> some_selections() {
  return {Selection::of_tuplets(2),
          Selection::of_tuplets(3, true),
          Selection::of_tuplets(7),
          Selection().within({3, 2}),
          Selection().within({65'537, 3}),
          Selection::of_pattern({{1, 0}, {2, 1}}),
          Selection::of_pattern({{2, 1}}).within({3, 0})};
}

TEST_CASE("a race has the changes of lead that its definition gives") {
  std::mt19937_64 random(6);
  const Engine engine = engines_under_test().front().engine;
  const u64 width = on_whole_gpu() ? 300'000'000 : engine.gpu ? 400'000 : 20'000'000;
  u64 changes = 0;
  for (const Race& race : {race_of(3, 1, 2), race_of(2, 0, 1), race_of(10, 5, 2), race_of(8, 3, 5),
                           race_of(7, 5, 3), race_of(1001, 2, 3), race_of(999'983, 7, 11),
                           kSquaresModulo5, Race{77, {{{76, 2, 5}, {3, 64, 0, 65}}}}}) {
    const u64 start = random() % 1'000'000'000'000;
    for (const Range range :
         {Range{0, width}, {3, 30}, {start, start + width}, {kMaxU64 - 9999, kMaxU64}}) {
      CAPTURE(race.modulus, range.start);
      const Result expected = by_definition(primes_in(range), race);
      check_same(result_of(engine, range, race), expected);
      changes += expected.changes.size() / 2;
    }
  }
  CHECK(changes > 200);
}

TEST_CASE("a race of any selection is one of its matches' n") {
  const Engine engine = engines_under_test().front().engine;
  const u64 width = engine.gpu && !on_whole_gpu() ? 600'000 : 2'000'000;
  u64 changes = 0;
  for (const Selection& selection : some_selections()) {
    for (const Range range : {Range{0, width}, {4, 12}, {7, 7}, {kMaxU64 - 9999, kMaxU64}}) {
      const std::vector<u64> matches = matches_in(range, selection);
      for (const Race& race : {race_of(4, 1, 3), Race{7, {{{4, 1}, {2, 0, 6}}}}}) {
        CAPTURE(selection.options(), race.modulus, range.start);
        const Result expected = by_definition(matches, race);
        check_same(result_of(engine, range, race, selection), expected);
        changes += expected.changes.size() / 2;
      }
    }
  }
  CHECK(changes > 200);
}

TEST_CASE("a race from zero knows the lead at its start, and who led last") {
  const Engine engine = engines_under_test().front().engine;
  // Modulo 4, the race is tied after 26,849, 26,863 and 616,829. Modulo 10, it is from 5 on.
  for (Race race : {race_of(4, 1, 3), race_of(10, 2, 5), race_of(8, 0, 4), kSquaresModulo5}) {
    race.from_zero = true;
    for (const Selection& selection :
         {Selection(), Selection::of_tuplets(2), Selection::of_pattern({{1, 0}, {2, 1}})}) {
      for (const u64 start : {0, 1, 4, 6, 18, 26'850, 26'861, 26'862, 26'864, 616'830}) {
        CAPTURE(selection.options(), race.modulus, start);
        const Range range{start, start + (start == 18 ? 1 : 1000)};
        check_same(result_of(engine, range, race, selection),
                   by_definition(matches_in({0, range.stop}, selection), race, start));
      }
    }
  }
}

TEST_CASE("the parts of a race are the same on all engines, wherever their chunks end") {
  std::vector<Engine> engines = engines_with_chunks({1000, 77'777});
  engines.push_back(engines_under_test().front().engine);
  const Range range{0, 1'000'000};
  for (const Selection& selection : some_selections()) {
    CAPTURE(selection.options());
    const Scheduler scheduler(checked_at_once(on(engines)));
    check_same(result_of(scheduler, range, race_of(4, 1, 3), selection),
               by_definition(matches_in(range, selection), race_of(4, 1, 3)));
    CHECK(scheduler.spot_checks() > 0);
  }
}

TEST_CASE_IF(on_cpu(), "a race of twins as bits passes a spot check by the pattern sieve") {
  const Range range{0, 100'000'000};
  const Selection twins = Selection::of_tuplets(2);
  const Engine bits = wrapped_engine(2 * range.stop);
  const Engine sieve = cpu::make_engine(2);
  const Scheduler by_bits(checked_at_once(on(bits)));
  const Scheduler by_sieve(sieve);
  check_same(result_of(by_bits, range, race_of(4, 1, 3), twins),
             result_of(by_sieve, range, race_of(4, 1, 3), twins));
  CHECK(by_bits.spot_checks() > 0);
  CHECK(by_bits.plan().ends_with("masked"));
  CHECK(by_sieve.plan().starts_with("pattern sieve"));
}

TEST_CASE("the famous changes of lead are found") {
  const Engine engine = engines_under_test().front().engine;
  const bool is_emulated = engine.gpu && !on_whole_gpu();
  const std::vector<u64> changes =
      result_of(engine, {0, is_emulated ? 700'000U : 13'000'000U}, race_of(4, 1, 3)).changes;
  for (const u64 prime : {26'861, 616'841, 12'306'137}) {
    if (is_emulated && prime > 700'000) continue;
    const auto change = std::ranges::find(changes, prime);
    CHECK((change != changes.end() && change[1] == 1));
  }
  if (!on_whole_gpu()) return;
  CHECK(result_of(engine, {0, 1'000'000'000'000}, race_of(3, 1, 2)).changes.at(2) ==
        608'981'813'029);
}

TEST_CASE_IF(on_cpu() || on_whole_gpu(), "a race carries its lead and its leader from leg to leg") {
  const Engine engine = engines_under_test().front().engine;
  const Range range{0, 9'000'000'000};
  const Race race = race_of(9973, 2, 5);
  for (const Selection& selection : {Selection(), Selection::of_pattern({{1, 0}, {2, 1}})}) {
    std::vector<u64> matches;
    for (const std::vector<u64>& side : race.sides) {
      const std::vector<u64> members = primes_in(range, selection.within({race.modulus, side[0]}));
      for (std::size_t i = 0; i < members.size(); i += selection.size())
        matches.push_back(members[i]);
    }
    std::ranges::sort(matches);
    check_same(result_of(engine, range, race, selection), by_definition(matches, race));
  }
}

TEST_CASE("each side of a race needs classes of its own") {
  const auto message = [](const Race& race) {
    return message_of<RequestError>([&] { race.check(); });
  };
  CHECK(message({4, {{{1}, {}}}}) == "each side of a race needs a residue");
  CHECK(message({5, {{{1, 4}, {2, 4}}}}) == "a race needs different residues, and has 4 twice");
  CHECK(message({5, {{{1, 5}, {2}}}}) == "the residue 5 must be below the modulus 5");
}

}  // namespace
}  // namespace warpsieve::test
