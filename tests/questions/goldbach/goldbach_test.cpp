// The shared suite also compares both results with a plain loop, through verify's checks.
#include "questions/goldbach/goldbach.hpp"

#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/platform.hpp"
#include "support/published.hpp"
#include "verify/compare.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {
namespace {

using Records = std::vector<std::pair<u64, u64>>;

Records records_in(const Engine& engine, Range range) {
  Records records;
  list_goldbach_records(engine, range,
                        [&](u64 number, u64 prime) { records.emplace_back(number, prime); });
  return records;
}

Records published_up_to(u64 stop) {
  Records records;
  for (const auto& row : published_rows("goldbach-records")) {
    if (std::stoull(row[0]) <= stop) records.emplace_back(std::stoull(row[0]), std::stoull(row[1]));
  }
  return records;
}

TEST_CASE("each published Goldbach record is found in a window around it") {
  const Engine engine = engines_under_test().front().engine;
  const u64 reach = on_whole_gpu() ? 2'000'000'000 : engine.gpu ? 2000 : 100'000;
  const Records published = published_up_to(kMaxU64);
  REQUIRE(published.back().second == 9781);
  for (const auto& record : published) {
    CAPTURE(record.first);
    const Records found =
        records_in(engine, {record.first - std::min(record.first, reach), record.first + 1000});
    CHECK(std::ranges::count(found, record) == 1);
  }
}

TEST_CASE("one run finds all Goldbach records") {
  const Engine engine = engines_under_test().front().engine;
  const u64 stop = on_whole_gpu() ? 3'000'000'000'000 : engine.gpu ? 40'000'000 : 2'000'000'000;
  CHECK((records_in(engine, {0, stop}) == published_up_to(stop)));
}

TEST_CASE("the least primes are those of a plain loop, wherever the range starts and ends") {
  const Engine engine = engines_under_test().front().engine;
  const Engine oracle = verify::make_gmp_engine(2);
  verify::Comparison comparison;
  for (u64 start = 0; start < 8; ++start) {
    verify::compare_goldbach(engine, oracle, {start, start + start % 3}, comparison);
    verify::compare_goldbach(engine, oracle, {start, 190 + start}, comparison);
  }
  for (const Range range : {Range{1'000'000'007, 1'000'300'000}, {kMaxU64 - 20'000, kMaxU64}})
    verify::compare_goldbach(engine, oracle, range, comparison);
  CHECK(comparison.checks == 36);
  CHECK(comparison.failed_checks == 0);
}

// A GPU only counts the primes that the first 3e7 numbers of a chunk have had.
TEST_CASE_IF(!on_cpu(), "a wide histogram of least primes is that of the CPU") {
  const u64 width = on_whole_gpu() ? 20'000'000'000 : 70'000'000;
  for (const u64 start : {u64{0}, u64{100'000'000'003}}) {
    const Range range{start, start + width};
    const auto rows_of = [&](const Engine& engine) {
      std::vector<std::array<u64, 3>> rows;
      for (const LeastPrimeClass& row : goldbach_histogram(engine, range))
        rows.push_back({row.prime, row.count, row.first_number});
      return rows;
    };
    CHECK(rows_of(engines_under_test().front().engine) == rows_of(cpu_engine()));
  }
}

TEST_CASE("a number with no two primes is an error of the data") {
  CHECK(least_goldbach_prime(3'325'581'707'333'960'528) == 9781);
  CHECK(message_of<DataError>([] { least_goldbach_prime(2); }) == "2 is not the sum of two primes");
}

}  // namespace
}  // namespace warpsieve::test
