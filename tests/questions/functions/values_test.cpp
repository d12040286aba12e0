// The sieve of the arithmetic functions, beside trial division.
#include <cmath>
#include <numeric>

#include "math/primality/is_prime.hpp"
#include "support/functions.hpp"
#include "support/published.hpp"

namespace warpsieve::test {
namespace {

using functions::Histogram;
using functions::ValueJob;

// Checks each value, the sums of some pieces, and the counts.
void check_values(const Engine& engine, const ValueJob& job) {
  CAPTURE(functions::name_of(job.function), job.range.start, job.range.stop);
  const std::unique_ptr<functions::Values> values = start_values(engine, job);
  for_each_chunk(*values, {job.range}, kMaxU64, [&](Range chunk) {
    const std::vector<i128> expected = plain_values(job.function, chunk);
    functions::with_value_type(
        functions::value_bytes(job.function, job.range.stop), [&]<class Value>() {
          std::vector<Value> found(expected.size());
          values->fill(chunk, found.data());
          const auto is_same = [](Value own, i128 plain) {
            return static_cast<i128>(own) == plain;
          };
          const u64 first_wrong =
              std::ranges::mismatch(found, expected, is_same).in1 - found.begin();
          CAPTURE(chunk.start);
          REQUIRE(first_wrong == found.size());
        });
    // Each pass over a high chunk takes all the primes up to its root.
    if (chunk.stop >> 50 != 0) return;

    std::vector<u64> stops;
    std::vector<i128> sums;
    for (u64 first = 0, size = 1; first < expected.size();
         first += size, size = size * 5 % 30'011) {
      const std::span piece =
          std::span(expected).subspan(first, std::min(size, expected.size() - first));
      stops.push_back(chunk.start + first + piece.size() - 1);
      sums.push_back(std::accumulate(piece.begin(), piece.end(), i128{0}));
    }
    REQUIRE((values->add_up(chunk, stops) == sums));
    if (!functions::has_few_values(job.function)) return;
    Histogram counted;
    Histogram plain;
    values->count(chunk, counted);
    for (const i128 value : expected) ++plain.counts[static_cast<i64>(value)];
    REQUIRE((counted == plain));
  });
}

Range around(u128 middle, u64 reach) {
  return {static_cast<u64>(middle - std::min<u128>(reach, middle - 1)),
          static_cast<u64>(std::min<u128>(middle + reach, kMaxU64))};
}

// The shim takes long to list the primes past here, and so do the sanitizers.
u32 most_sieved_bits() { return on_whole_gpu() ? 64 : 46; }

TEST_CASE("the least values of each function are the known ones") {
  const std::vector<std::vector<i128>> from_one{
      {1, -1, -1, 0, -1, 1, -1, 0, 0, 1, -1, 0}, {1, -1, -1, 1, -1, 1, -1, -1, 1, 1, -1, -1},
      {1, 1, 2, 2, 4, 2, 6, 4, 6, 4, 10, 4},     {1, 3, 4, 7, 6, 12, 8, 15, 13, 18, 12, 28},
      {1, 2, 2, 3, 2, 4, 2, 4, 3, 4, 2, 6},      {0, 1, 1, 1, 1, 2, 1, 1, 1, 2, 1, 2},
      {0, 1, 1, 2, 1, 2, 1, 3, 2, 2, 1, 3},      {1, 2, 3, 2, 5, 2, 7, 2, 3, 2, 11, 2},
      {1, 2, 3, 2, 5, 3, 7, 2, 3, 5, 11, 3},     {1, 1, 1, 0, 1, 1, 1, 0, 0, 1, 1, 0}};
  for (const Function function : kAllFunctions) {
    CHECK((plain_values(function, {1, 12}) == from_one.at(static_cast<u32>(function))));
    for (const Engine& engine : outer_engines()) {
      for (const u64 stop : {1, 2, 31, 1025, 70'000}) check_values(engine, {function, {1, stop}});
    }
  }
}

TEST_CASE("each function is right in seeded windows at all heights, whatever the sizes") {
  std::mt19937_64 random(32);
  for (const Engine& engine : outer_engines()) {
    for (u32 bits = 4; bits <= most_sieved_bits(); ++bits) {
      const Function function = kAllFunctions.at(random() % kAllFunctions.size());
      const Range range =
          around((random() | u64{1} << 63) >> (64 - bits), random() % (bits > 36 ? 600 : 15'000));
      check_values(engine,
                   {function, range, bits > 50 ? functions::Tuning{} : small_sieve(random)});
    }
  }
}

TEST_CASE("each function is right around high powers of primes, and around 2^32") {
  std::mt19937_64 random(33);
  const Engine engine = outer_engines().front();
  for (const u64 prime : {2, 3, 5, 7, 13, 31, 37, 61, 1021, 1031, 65'521, 65'537, 65'761}) {
    u128 power = prime;
    while (power * prime >> most_sieved_bits() == 0) power *= prime;
    for (u32 i = 0; i < 3; ++i)
      check_values(engine, {kAllFunctions.at(random() % kAllFunctions.size()),
                            around(power, 40),
                            {.primes_per_factoring = kMaxU32}});
  }
  for (const Function function : kAllFunctions)
    check_values(engine, {function, around(u64{1} << 32, 3000), small_sieve(random)});
}

// The CPU factors each number of so narrow a window, and marks its cell as the sieve would.
TEST_CASE_IF(on_cpu() || on_whole_gpu(), "each function is right at the extremes below 2^64") {
  const Engine engine = outer_engines().front();
  for (const Function function : kAllFunctions) {
    for (const u64 middle : std::initializer_list<u64>{
             kMaxU64, u64{1} << 63, u64{1} << 60, 12'157'665'459'056'928'801U /* 3^40 */,
             7'450'580'596'923'828'125UL /* 5^27 */,
             18'401'055'938'125'660'800U /* the most divisors */,
             614'889'782'588'491'410UL /* 47# */,
             18'446'744'030'759'878'681U /* the greatest square of a prime */,
             8'650'415'919'381'337'933UL /* 13^17 */})
      check_values(engine, {function, around(middle, 12)});
  }
  CHECK((plain_values(Function::kTau, around(18'401'055'938'125'660'800U, 0)).front() ==
         functions::kMostDivisors));
}

TEST_CASE_IF(on_cpu(), "the CPU's sieve itself is right up to 2^64") {
  check_values(outer_engines().front(),
               {Function::kSigma, around(kMaxU64, 300), {.primes_per_factoring = kMaxU32}});
}

TEST_CASE("the weights of logarithms keep to the bounds that tell whether a prime is missing") {
  // Weights change only at powers of 2, so the primes next to those are the extremes.
  std::vector<u32> primes;
  for (u32 bits = 1; bits <= 32; ++bits) {
    for (const i64 step : {-1, 1}) {
      u64 number = (u64{1} << bits) + (step < 0 ? 0 : 1);
      while (!is_prime_by_trial_and_test(number)) number += step;
      if (number <= kMaxU32) primes.push_back(static_cast<u32>(number));
    }
  }
  for (const u32 prime : primes) {
    double weights = 0;
    for (u32 power = 1; power * std::log2(prime) < 64; ++power) {
      CAPTURE(prime, power);
      REQUIRE(functions::log_weight(prime, power) % 2 == 1);
      weights += functions::log_weight(prime, power);
      REQUIRE(weights >= 0.81 * power * std::log2(prime) - (prime == 3 ? 0.3 : 0));
      REQUIRE(weights <= 1.3 * power * std::log2(prime));
    }
  }
  // The numbers below 2^bits may be read with the least sum of one that is half as large.
  for (u32 bits = 1; bits <= 64; ++bits) {
    CAPTURE(bits);
    CHECK(std::ceil(0.81 * (bits - 1) - 0.3) >= functions::least_whole_sum(u64{1} << (bits - 1)));
    if (bits > 10)
      CHECK(1.3 * std::min(bits / 2.0, bits - 10.0) <=
            functions::least_whole_sum(u64{1} << (bits - 2)));
  }
}

TEST_CASE("a histogram of bigomega has the published counts of almost primes") {
  const u32 last = on_whole_gpu() ? 11 : 6;
  const Histogram found = functions::count_values(
      outer_engines().front(), {Function::kBigOmega, {0, static_cast<u64>(std::pow(10, last))}});
  u32 compared = 0;
  for (const auto& row : published_rows("almost-primes")) {
    if (std::stoul(row[1]) != last) continue;
    CHECK(std::to_string(found.counts.at(std::stol(row[0]))) == row[2]);
    ++compared;
  }
  CHECK(compared == 3);
}

}  // namespace
}  // namespace warpsieve::test
