// Both processors add matches up by step and residue. A loop over the list checks them.
#include "algorithms/patterns/match_phase.hpp"
#include "algorithms/patterns/matches.hpp"
#include "algorithms/sums/step_sums.hpp"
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

// Calls `add(n, members)` for each match, and `row(x)` once all up to x are added.
template <class Add, class Row>
void walk_list(const PatternQuery& query, const Steps& steps, Add add, Row row) {
  u128 next = 0;
  list_wide_matches(cpu_engine(), query, steps.range, [&](std::span<const u128> members) {
    for (; !members.empty(); members = members.subspan(query.size())) {
      const u128 n = query.wide_start_of(members.front());
      while (steps[next] < n + query.reach) row(steps[next++]);
      add(n, members.first(query.size()));
    }
  });
  while (next < steps.size()) row(steps[next++]);
}

void check_counts(const PatternQuery& query, Range range, u64 step, u32 modulus) {
  CAPTURE(query.options(), range.start, step, modulus);
  Rows expected;
  Rows counts(modulus);
  walk_list(
      query, {range, step}, [&](u128 n, auto /*members*/) { ++counts[n % modulus]; },
      [&](u128 x) {
        expected.push_back(x);
        expected.insert(expected.end(), counts.begin(), counts.end());
      });
  REQUIRE((std::ranges::max(counts) > 0));
  for (const Engine& engine : {engines_under_test().front().engine, cpu_engine()})
    CHECK((running_counts(engine, query, range, step, modulus) == expected));
}

void check_sums(const PatternQuery& query, const Steps& steps, Summand summand) {
  CAPTURE(query.options(), static_cast<u64>(steps.range.start), name_of(summand));
  Rows expected;
  WideSum sum;
  const auto add = [&](u128 /*n*/, std::span<const u128> members) {
    for (const u128 member : members) {
      sum += sums::with_summand(
          summand, [&]<Summand Of>() { return sums::term_for<Of>(member, sums::kLogarithms); });
    }
  };
  walk_list(query, steps, add, [&](u128 x) {
    expected.insert(expected.end(), {x, sum.low, sum.high});
  });
  REQUIRE((sum.low != 0));
  for (const Engine& engine : {engines_under_test().front().engine, cpu_engine()})
    CHECK((running_sums(engine, query, steps, summand) == expected));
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
  const u64 width = on_whole_gpu() ? 300'000'000 : 2'000'000;
  for (const PatternQuery& query :
       {PatternQuery(), PatternQuery::of_tuplets(2), PatternQuery::of_tuplets(3, true),
        PatternQuery().within({10, 7}), PatternQuery::of_pattern({{1, -6}, {1, 0}})}) {
    for (const Range range : {Range{0, width}, Range{kMaxU64 - width / 2 - 20, kMaxU64 - 20}}) {
      // The last of these steps ends between the twins 1,091,261 and 1,091,263.
      for (const auto& [step, modulus] : {std::pair{20'011U, 1U}, {300'000, 6}, {1'091'262, 1}})
        check_counts(query, range, step, modulus);
    }
  }
}

TEST_CASE("a tally may need more bins than one call has, or than the device holds at once") {
  for (const auto& [step, modulus] : {std::pair{180U, 1U}, {7'000'000, 30'011}})
    check_counts(PatternQuery().within({2, 1}), {0, 15'000'000}, step, modulus);
}

TEST_CASE("running sums of matches are the same from a tally as from a list") {
  const u64 width = on_whole_gpu() ? 100'000'000 : 1'200'000;
  const u128 top = u128{1} << 64;
  for (const PatternQuery& query : {PatternQuery::of_tuplets(2), PatternQuery().within({4, 1}),
                                    PatternQuery::of_pattern({{1, 0}, {2, 1}, {1, 0}})}) {
    for (const WideRange range : {WideRange(0, width), {top - width / 8, top + width / 8}}) {
      for (const Summand summand : {Summand::kValue, Summand::kReciprocal, Summand::kLogarithm})
        check_sums(query, {range, 30'011}, summand);
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
