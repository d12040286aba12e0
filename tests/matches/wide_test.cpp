// The questions past 2^64 on each engine, against GMP and the published values.
#include <fmt/ranges.h>

#include "matches/matches.hpp"
#include "matches/sieve/wheel_sieve.hpp"
#include "matches/windows.hpp"
#include "math/primality/is_prime.hpp"
#include "questions/nth/nth.hpp"
#include "support/answers.hpp"
#include "support/platform.hpp"
#include "support/published.hpp"
#include "support/wide.hpp"
#include "verify/checks.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {
namespace {

using Numbers = std::vector<u128>;

Engine usual_engine() { return engines_under_test().front().engine; }

// Each has a change of arithmetic, or of the standard of proof, in its middle or at its end.
std::vector<WideRange> edges(u64 reach) {
  std::vector<WideRange> ranges{{kMaxU128 - 2 * u128{reach}, kMaxU128}};
  for (const u128 middle :
       {u128{1} << 64, kFirstUnproved, u128{1} << 83, u128{1} << 96, u128{1} << 112})
    ranges.emplace_back(middle - reach, middle + reach);
  return ranges;
}

TEST_CASE("wide numbers are tested as GMP tests them, strong pseudoprimes too") {
  // The least that pass strong tests to the first 12 and 13 prime bases (OEIS A014233).
  Numbers numbers{wide("318665857834031151167461"), wide("3317044064679887385961981")};
  for (const u128 pseudoprime : numbers) REQUIRE(pass_strong_test<Montgomery128>(pseudoprime)[0]);
  for (const auto& row : published_rows("false-sextuplets"))
    numbers.push_back(wide(row[0]) + wide(row[1]));
  std::mt19937_64 random(20);
  for (u32 i = 0; i < 4000; ++i) {
    numbers.push_back((u128{random()} << 64 | random()) >> i % 70 | 1);
    // When both factors are prime, a quarter of all bases lie about such a product.
    const u128 factor = random() >> (2 + i % 30) | 1;
    numbers.insert(numbers.end(), {factor * (2 * factor - 1), factor * factor, kMaxU128 - i});
  }
  std::vector<u8> expected(numbers.size());
  std::ranges::transform(numbers, expected.begin(), verify::is_prime_by_gmp);
  std::vector<u8> answers(numbers.size());
  usual_engine().source->test_wide(numbers, answers);
  CHECK(answers == expected);
  CHECK(std::ranges::count(answers, 1) > 100);
}

TEST_CASE("primes, tuplets, patterns and classes are right on both sides of each edge") {
  const Engine engine = usual_engine();
  const std::vector<Selection> queries{{},
                                       Selection::of_tuplets(2),
                                       Selection::of_tuplets(3),
                                       Selection::of_pattern({{1, -30}, {1, 0}}),
                                       Selection().within({35, 4})};
  for (const WideRange range : edges(on_whole_gpu() ? 300'000 : 15'000)) {
    u64 matches = 0;
    for (const Selection& query : queries) {
      CAPTURE(fmt::to_string(range.start), query.options());
      const verify::Comparison found = verify::check_range({engine, {}, true, query}, range, false);
      CHECK(found.agrees());
      matches += found.primes;
    }
    CHECK(matches > 300);
  }
}

TEST_CASE("members and their strides may pass 2^64 although n does not") {
  const Engine engine = usual_engine();
  const auto matches = [&](const Selection& query, WideRange range) {
    const verify::Comparison found = verify::check_range({engine, {}, true, query}, range, false);
    CHECK(found.agrees());
    return found.primes;
  };
  CHECK(matches(Selection::of_pattern({{1, 0}, {2, 1}}),
                {kMaxU64 / 2 - 20'000, kMaxU64 / 2 + 20'000}) > 10);
  CHECK(matches(Selection::of_pattern({{u64{1} << 52, 1}}), {0, 9000}) > 100);
  CHECK(matches(Selection::of_pattern({{u64{1} << 40, 1}}).within({kMaxU64 - 58, 2}),
                {0, u128{1} << 77}) > 10);
}

TEST_CASE("sums, residues, running counts and the n-th agree with GMP's primes") {
  const Engine engine = usual_engine();
  for (const WideRange range : edges(3000)) {
    CAPTURE(fmt::to_string(range.start));
    const Numbers primes = primes_by_gmp(range);
    CHECK((collect_matches(engine, {}, range) == primes));

    u128 above_start = 0;
    std::vector<u64> residues(7);
    for (const u128 prime : primes) {
      above_start += prime - range.start;
      ++residues[prime % 7];
    }
    const WideSum sum = sum_of(engine, {}, range);
    CHECK((sum.low == range.start * primes.size() + above_start));
    CHECK(static_cast<double>(sum.high) ==
          Approx(static_cast<double>(range.start) * 0x1p-128 * primes.size()).margin(1));
    CHECK(count_residues(engine, {}, range, 7) == residues);

    for (const u64 step : {5, 2500}) {
      u64 rows = 0;
      count_every(engine, {}, range, step, 1, [&](u128 x, std::span<const u64> counts) {
        REQUIRE(counts.front() ==
                static_cast<u64>(std::ranges::upper_bound(primes, x) - primes.begin()));
        ++rows;
      });
      CHECK((rows == Steps{range, step}.size()));
    }

    const NthQuery up{.n = primes.size(), .origin = range.start - 1, .bits = 128};
    CHECK((nth_prime(engine, up) == primes.back()));
    const NthQuery down{
        .n = primes.size() - 1, .origin = primes.back(), .before = true, .bits = 128};
    CHECK((nth_prime(engine, down) == primes.front()));
  }
}

TEST_CASE("the published sextuplets past 2^64 are found, and no pseudoprime makes one") {
  const Engine engine = usual_engine();
  const Selection query = Selection::of_tuplets(6, true);
  for (const auto& row : published_rows("false-sextuplets"))
    CHECK((count_matches(engine, query, {wide(row[0]) - 5000, wide(row[0]) + 5000}) == 0));

  u32 checked = 0;
  for (const auto& row : published_rows("first-tuplets")) {
    const u64 digits = std::stoull(row[1]);
    if (digits < 20 || digits > 38) continue;
    const u128 origin = wide("1" + std::string(digits, '0'));
    const u128 first = origin + wide(row[2]);
    const NthQuery nth{.origin = on_whole_gpu() ? origin : first - 10'000, .bits = 128};
    CAPTURE(row[0], row[1]);
    CHECK((find_nth(engine, Selection::of_tuplets(std::stoul(row[0])), nth).front() == first));
    ++checked;
  }
  CHECK(checked > 10);
}

TEST_CASE("windows cover a range that is wider than 2^64, each n once") {
  const WideRange range(5, (u128{7} << 66) + 12);
  for (const u64 modulus : {1, 3}) {
    const Selection query = Selection::of_tuplets(2).within({modulus, modulus - 1});
    u128 next = range.start;
    for_each_window(usual_engine(), query, range, [&](const Window& window) {
      const WideRange own = window.starts_at(window.starts.value());
      CHECK((own.start == next));
      next = own.stop + modulus;
    });
    CHECK((next > range.stop - 2 && next - modulus <= range.stop - 2));
  }
}

// The shim would take hours for the sieving primes.
TEST_CASE_IF(on_whole_gpu(), "a GPU's complete sieve past 2^64 leaves what the tests leave") {
  const Engine engine = usual_engine();
  for (const Pattern& pattern : std::vector<Pattern>{{{1, 0}}, {{1, 0}, {1, 2}}, {{14, 1}}}) {
    for (const u128 start : {u128{1} << 64, u128{1} << 70, (u128{1} << 81) - (u128{1} << 40)}) {
      const Range indices{0, 1'000'000'000};
      const auto indexing =
          patterns::index_patterns({{{pattern}, {}}, indices, indices, start / pattern[0].a}).at(0);
      const auto count_to_depth = [&](Usage usage, u64 most_depth) {
        patterns::Plan plan = plan_sieve(indexing.members, indexing.indices, usage,
                                         patterns::gpu_machine(engine), most_depth);
        plan.far.least_width = 0;
        REQUIRE((plan.listed_depth > kMaxU32) == (most_depth == kMaxU64));
        return make_wheel_sieve(engine, indexing, plan)->count({indexing.indices});
      };
      CHECK(count_to_depth({.plane_bytes = kGiB}, kMaxU64) == count_to_depth({}, 1U << 20));
    }
  }
}

}  // namespace
}  // namespace warpsieve::test
