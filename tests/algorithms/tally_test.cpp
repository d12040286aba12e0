// A GPU adds matches up by step and residue. A CPU lists them, which checks that.
#include "algorithms/patterns/match_phase.hpp"
#include "algorithms/patterns/matches.hpp"
#include "algorithms/sums/sum.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/platform.hpp"

namespace warpsieve::test {
namespace {

using Rows = std::vector<u128>;

Rows running_counts(const Engine& engine, const PatternQuery& query, Range range, u64 step,
                    u32 modulus) {
  Rows rows;
  count_matches_every(engine, query, range, step, modulus, [&](u64 x, std::span<const u64> counts) {
    rows.push_back(x);
    rows.insert(rows.end(), counts.begin(), counts.end());
  });
  return rows;
}

Rows running_sums(const Engine& engine, const PatternQuery& query, const Steps& steps,
                  Summand summand) {
  Rows rows;
  sum_terms_every(engine, query, steps, summand, [&](u128 x, const WideSum& sum) {
    rows.insert(rows.end(), {x, sum.low, sum.high});
  });
  return rows;
}

TEST_CASE("a step ends with its last n, and a bin's number grows with its step") {
  const patterns::Bins bins{.first_end = 12, .step = 10, .modulus = 3, .start = 2, .stride = 5};
  // The n are 2, 7, 12, 17, 22 and 27.
  for (const auto& [index, bin] : {std::pair{0U, 2U}, {1, 1}, {2, 0}, {3, 5}, {4, 4}, {5, 6}})
    CHECK(bins.at(index) == bin);
  CHECK(bins.of({3, 5}).start == 3);
  CHECK(bins.of({3, 5}).stop == 8);
  CHECK(patterns::Bins{}.at(kMaxU64) == 0);
}

TEST_CASE("running counts of matches are the same from a tally as from a list") {
  const Engine engine = engines_under_test().front().engine;
  const u64 width = on_real_gpu() ? 300'000'000 : 2'000'000;
  for (const PatternQuery& query :
       {PatternQuery::of_tuplets(2), PatternQuery::of_tuplets(3, true),
        PatternQuery().within({10, 7}), PatternQuery::of_pattern({{1, -6}, {1, 0}})}) {
    for (const Range range : {Range{0, width}, Range{kMaxU64 - width / 2 - 20, kMaxU64 - 20}}) {
      // The last of these steps ends between the twins 1,091,261 and 1,091,263.
      for (const auto& [step, modulus] : {std::pair{20'011U, 1U}, {300'000, 6}, {1'091'262, 1}}) {
        CAPTURE(query.options(), range.start, step, modulus);
        const Rows expected = running_counts(cpu_engine(), query, range, step, modulus);
        REQUIRE(expected.size() > modulus);
        CHECK((running_counts(engine, query, range, step, modulus) == expected));
      }
    }
  }
}

TEST_CASE("a tally may need more bins than one call has, or than the device holds at once") {
  const Engine engine = engines_under_test().front().engine;
  const PatternQuery query = PatternQuery().within({2, 1});
  const Range range{0, 15'000'000};
  for (const auto& [step, modulus] : {std::pair{180U, 1U}, {7'000'000, 30'011}}) {
    CAPTURE(step, modulus);
    CHECK((running_counts(engine, query, range, step, modulus) ==
           running_counts(cpu_engine(), query, range, step, modulus)));
  }
}

TEST_CASE("running sums of matches are the same from a tally as from a list") {
  const Engine engine = engines_under_test().front().engine;
  const u64 width = on_real_gpu() ? 100'000'000 : 1'200'000;
  const u128 top = u128{1} << 64;
  for (const PatternQuery& query :
       {PatternQuery::of_tuplets(2), PatternQuery::of_pattern({{1, 0}, {2, 1}, {1, 0}})}) {
    for (const WideRange range : {WideRange(0, width), {top - width / 8, top + width / 8}}) {
      for (const Summand summand : {Summand::kValue, Summand::kReciprocal, Summand::kLogarithm}) {
        CAPTURE(query.options(), static_cast<u64>(range.start), name_of(summand));
        const Steps steps{range, 30'011};
        CHECK((running_sums(engine, query, steps, summand) ==
               running_sums(cpu_engine(), query, steps, summand)));
      }
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
