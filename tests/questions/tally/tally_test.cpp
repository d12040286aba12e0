// Both processors add matches up by step and residue. A plain loop over every n checks them.
#include "matches/matches.hpp"
#include "questions/tally/reducers.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/platform.hpp"
#include "verify/oracles.hpp"
#include "verify/plain_matches.hpp"
#include "verify/plain_sums.hpp"

namespace warpsieve::test {
namespace {

using Rows = std::vector<u128>;

Rows running_counts(const Engine& engine, const Selection& query, Range range, u64 step,
                    u32 modulus) {
  Rows rows;
  count_every(engine, query, range, step, modulus, [&](u64 x, std::span<const u64> counts) {
    rows.push_back(x);
    rows.insert(rows.end(), counts.begin(), counts.end());
  });
  return rows;
}

// Calls `add(n, members)` for each match, and `row(x)` once all up to x are added.
template <class Add, class Row>
void walk_list(const Selection& query, const Steps& steps, Add add, Row row) {
  const auto [start, stop] = steps.range;
  const Engine oracle = verify::make_oracle(steps.range, 2, {});
  verify::PlainMatches matches(oracle, query, {start, stop - query.reach});
  for (u128 x = start; x < stop;) {
    x += std::min(steps.step - x % steps.step, stop - x);
    for (; matches.peek() != nullptr; matches.drop()) {
      const auto [a, b] = query.patterns.front().front();
      const u128 n = (matches.peek()->front() - b) / a;
      if (n + query.reach > x) break;
      add(n, *matches.peek());
    }
    row(x);
  }
}

void check_counts(const Selection& query, Range range, u64 step, u32 modulus) {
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

void check_sums(const Selection& query, const Steps& steps) {
  CAPTURE(query.options(), static_cast<u64>(steps.range.start));
  struct Row {
    u128 x = 0;
    u128 values = 0;
    verify::PlainSums others;
  };
  std::vector<Row> expected;
  Row sums;
  const auto add = [&](u128 /*n*/, std::span<const u128> members) {
    for (const u128 member : members) {
      sums.values += member;
      sums.others.add(member);
    }
  };
  walk_list(query, steps, add, [&](u128 x) { expected.emplace_back(sums).x = x; });
  REQUIRE((sums.values != 0));
  for (const Engine& engine : {engines_under_test().front().engine, cpu_engine()}) {
    for (const Summand summand : {Summand::kValue, Summand::kReciprocal, Summand::kLogarithm}) {
      std::size_t rows = 0;
      sum_every(engine, query, steps, summand, [&](u128 x, const WideSum& sum) {
        const Row& row = expected.at(rows++);
        const DecimalSum found = to_decimal(sum, summand);
        CHECK((x == row.x));
        CHECK(found.digits == (summand == Summand::kValue
                                   ? fmt::to_string(row.values)
                                   : row.others.in_digits_of(found, summand)));
      });
      CHECK(rows == expected.size());
    }
  }
}

TEST_CASE("a step ends with its last n, and a bin's number grows with its step") {
  const Range piece{0, 5};
  const Bins bins({{}, piece, piece, 2, 5}, piece, 12, 10, 3);
  // The n are 2, 7, 12, 17, 22 and 27.
  for (const auto& [index, bin] : {std::pair{0U, 2U}, {1, 1}, {2, 0}, {3, 5}, {4, 4}, {5, 6}})
    CHECK(bins.at(index) == bin);
  CHECK(bins.rows() == 3);
  CHECK(bins.size() == 9);
  CHECK(Bins(Window::of({}, {0, kMaxU64}), {0, kMaxU64}, 0, kMaxU128, 1).at(kMaxU64) == 0);
}

TEST_CASE("running counts of matches are those of a plain loop") {
  const u64 width = on_whole_gpu() ? 30'000'000 : 2'000'000;
  for (const Selection& query :
       {Selection(), Selection::of_tuplets(2), Selection::of_tuplets(3, true),
        Selection().within({10, 7}), Selection::of_pattern({{1, -6}, {1, 0}})}) {
    for (const Range range : {Range{0, width}, Range{kMaxU64 - width / 2 - 20, kMaxU64 - 20}}) {
      // The last of these steps ends between the twins 1,091,261 and 1,091,263.
      for (const auto& [step, modulus] : {std::pair{20'011U, 1U}, {300'000, 6}, {1'091'262, 1}})
        check_counts(query, range, step, modulus);
    }
  }
}

TEST_CASE("a tally may need more bins than one call has, or than the device holds at once") {
  for (const auto& [step, modulus] : {std::pair{180U, 1U}, {7'000'000, 30'011}})
    check_counts(Selection().within({2, 1}), {0, 15'000'000}, step, modulus);
}

TEST_CASE("running sums of matches are those of a plain loop") {
  const u64 width = on_whole_gpu() ? 10'000'000 : 1'200'000;
  const u128 top = u128{1} << 64;
  for (const Selection& query : {Selection::of_tuplets(2), Selection().within({4, 1}),
                                 Selection::of_pattern({{1, 0}, {2, 1}, {1, 0}})}) {
    for (const WideRange range : {WideRange(0, width), {top - width / 8, top + width / 8}})
      check_sums(query, {range, 30'011});
  }
}

TEST_CASE("sums by residue and step are those of each class alone") {
  const u128 top = u128{1} << 64;
  for (const Selection& query :
       {Selection(), Selection::of_tuplets(2), Selection::of_pattern({{1, 0}, {2, 1}})}) {
    for (const WideRange range : {WideRange(0, 700'000), {top - 9000, top + 9000}}) {
      for (const u32 modulus : {4, 7}) {
        CAPTURE(query.options(), static_cast<u64>(range.start), modulus);
        const std::vector<u128> members = collect_matches(cpu_engine(), query, range);
        const auto check_row = [&](const Row& row) {
          std::vector<WideSum> expected(modulus);
          for (std::size_t i = 0; i < members.size(); ++i) {
            const u128 n = members[i - i % query.size()];
            if (n + query.reach <= row.x) expected[n % modulus] += {members[i]};
          }
          for (u32 residue = 0; residue < modulus; ++residue)
            CHECK((row.total(residue) == expected[residue]));
        };
        for (const Engine& engine : {engines_under_test().front().engine, cpu_engine()}) {
          for (const std::optional<u128> step :
               {std::optional<u128>(), {(range.stop - range.start) / 3}})
            run_tally(engine, {query, range, Summand::kValue, step, modulus}, Method::kSieve,
                      check_row);
        }
      }
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
