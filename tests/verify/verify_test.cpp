#include "api/solver.hpp"
#include "cli/commands/commands.hpp"
#include "cli/expectations.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/wrapped_engine.hpp"
#include "verify/checks.hpp"
#include "verify/compare.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::test {
namespace {

std::vector<u64> primes_by_gmp(Range range) {
  std::vector<u64> primes;
  for (u64 n = range.start; n <= range.stop; ++n) {
    if (verify::is_prime_by_gmp(n)) primes.push_back(n);
  }
  return primes;
}

TEST_CASE("the reference finds exactly GMP's primes") {
  const verify::ReferenceSieve sieve(u64{1} << 47, 2);
  std::vector<Range> ranges{{0, 4'000'000}, {kMaxU32 - 1000, kMaxU32 + u64{1000}}};
  std::mt19937_64 random(4);
  for (int round = 0; round < 60; ++round) ranges.push_back(random_range(random, 46, 15));
  for (const Range range : ranges) {
    CAPTURE(range.start, range.stop);
    const std::vector<u64> expected = primes_by_gmp(range);
    REQUIRE((sieve.primes(range) == expected));
    REQUIRE(sieve.count(range) == expected.size());
  }
}

TEST_CASE("the reference counts every range within [0, 300]") {
  for (u64 stop = 0; stop <= 300; ++stop) {
    const verify::ReferenceSieve sieve(stop, 1);
    for (u64 start = 0; start <= stop; ++start) {
      REQUIRE(sieve.count({start, stop}) == primes_by_gmp({start, stop}).size());
    }
  }
}

TEST_CASE("the reference gives the published values") {
  const auto reference = verify::make_reference_engine(2, std::nullopt);
  const verify::Comparison found = verify::check_known({reference}, {0, 1'000'000'000});
  CHECK(found.checks == 9 + 29);
  CHECK(found.agrees());
}

TEST_CASE("the reference is checked by GMP, and every other engine by the reference") {
  const auto oracle_of = [](EngineChoice engine, std::optional<u64> cap = {},
                            Range range = {0, 99}) {
    return Solver({.engine = engine, .memory_bytes = cap})
        .verify_range({.range = range}, false)
        .against;
  };
  CHECK(oracle_of(EngineChoice::kReference).starts_with("GMP"));
  CHECK(oracle_of(EngineChoice::kCpu).starts_with("reference"));
  // The reference's sieving primes would not fit.
  CHECK(oracle_of(EngineChoice::kCpu, 16 * kMiB, {kMaxU64 - 1000, kMaxU64}).starts_with("GMP"));
}

std::string report_of(const Engine& engine, const Engine& oracle) {
  const Range range{0, 9999};
  verify::Comparison comparison = verify::compare_bits(engine, oracle, {range});
  comparison.record("the count", comparison.primes, comparison.oracle_primes);
  return cli::comparison_text({.range = range}, "all", comparison);
}

TEST_CASE("one wrong bit is named, and GMP says whose it is") {
  CHECK(contains(report_of(wrapped_engine(1000, 7919), wrapped_engine(3000)),
                 "differs  7919: composite by the engine, which GMP shows to be wrong\n"
                 "differs  the count: found 1228, expected 1229\nMISMATCH in 2 of all\n"));
  CHECK(contains(report_of(wrapped_engine(3000), wrapped_engine(1000, 49)),
                 "49: composite by the engine and by GMP, so the reference is wrong"));
}

TEST_CASE("one missed prime fails each answer that it bears on") {
  const Engine engine = wrapped_engine(1000, 19);
  const Engine oracle = wrapped_engine(1000);
  verify::Comparison comparison;
  verify::compare_answers(engine, oracle, {0, 9999}, {}, comparison);
  CHECK(comparison.failed_checks == comparison.checks - 2);  // all but the two lists of gaps
}

TEST_CASE("one missed match fails each answer that it bears on") {
  const Engine engine = wrapped_engine(1000, 43);
  const Engine oracle = wrapped_engine(1000);
  for (const Selection& selection :
       {Selection::of_tuplets(2), Selection::of_pattern({{1, 0}, {1, 4}}),
        Selection{}.within({4, 3})}) {
    CAPTURE(selection.options());
    verify::Comparison comparison;
    verify::compare_answers(engine, oracle, {0, 9999}, {}, comparison, selection);
    CHECK(comparison.checks == 16);
    CHECK(comparison.failed_checks >= comparison.checks - 2);  // a list of gaps may not change
    CHECK(verify::check_sample({engine, {}, false, selection}, {{0, 9999}, 4}).failed_checks == 2);
  }
}

TEST_CASE("the count of a check is that of the range, even if a tuplet spans two stretches") {
  check_outputs({
      // 10000139 and 10000141 are twins.
      {"warpsieve verify 140 10001000 --tuplet 2 --folds | tail -1 | cut -d, -f1",
       "OK: " + run("warpsieve count 140 10001000 --tuplet 2 | tr -d '\\n'").out + " matches\n"},
      {"warpsieve verify 1000 --tuplet 2 --sample 500 | tail -1",
       "OK: 35 matches, and no difference in the lists and the counts of 500 windows (seed 0)\n"},
  });
}

TEST_CASE("a sample's window has enough numbers of a class, and few if GMP must test them") {
  const verify::Sample sample{{0, kMaxU64}, 3};
  CHECK(sample.window(1, Selection{}.within({1'000'000, 1})).width() == 1e12);
  CHECK(sample.window(2, Selection::of_pattern({{1, 0}, {2, 1}})).width() == 1e6);
  CHECK(sample.window(0, Selection::of_pattern({{1, 0}, {2, 1}})).width() == 1e8);
}

TEST_CASE("verify refuses what does not apply to a selection") {
  check_refusals(2, {{"warpsieve verify --known --tuplet 2", "--known takes no --tuplet"},
                     {"warpsieve verify 99 --tuplet 2 --method combinatorial", "drop one"},
                     {"warpsieve verify 99 --entries n", "give --list FILE too"}});
}

TEST_CASE("one missed prime fails every published value from there on") {
  const Engine engine = wrapped_engine(1000, 7919);
  CHECK(verify::check_known({engine}, {0, 20'000}).failed_checks == 3);  // 8192, 10000 and 16384
}

}  // namespace
}  // namespace warpsieve::test
