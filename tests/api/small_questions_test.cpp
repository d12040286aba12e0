#include "api/small_questions.hpp"

#include "math/seed_primes.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/oracle.hpp"
#include "support/wide.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::test {
namespace {

bool is_nth_after(u64 prime, u64 n, u64 origin) {
  return verify::is_prime_by_gmp(prime) && expected_count({origin + 1, prime}) == n;
}

TEST_CASE("a kept sieve's small answers are right, whichever way it takes") {
  Sieve sieve({.processor = Processor::kCpu});
  std::mt19937_64 random(7);
  for (int round = 0; round < 300; ++round) {
    const Range range = random_range(random, 44, 15);
    const u64 n = (range.stop - range.start) / 8 + 1;
    CAPTURE(range.start, range.stop, n);
    REQUIRE(sieve.count(range.start, range.stop) == expected_count(range));
    const u64 prime = sieve.nth(n, range.start);
    REQUIRE(is_nth_after(prime, n, range.start));
    REQUIRE(is_nth_after(sieve.nth_before(n, prime + 1), 1, range.start));
  }
}

TEST_CASE("short ranges are right at the ends of the seeds, of 32 bits and of their width") {
  Sieve sieve({.processor = Processor::kCpu});
  constexpr u64 kLastSquare = u64{65521} * 65521;
  for (const u64 near : {u64{kSeedLimit}, u64{263} * 263, kLastSquare, u64{kMaxU32}}) {
    for (const u64 stop : {near - 1, near, near + 1, near + 2}) {
      for (const u64 span : {0U, 1U, 2U, 701U, kMostShortWidth - 1, kMostShortWidth}) {
        const std::vector<u128> expected = primes_by_gmp(Range{stop - span, stop});
        CAPTURE(stop, span);
        CHECK(std::ranges::equal(sieve.to_vector(stop - span, stop), expected));
        CHECK(sieve.count(stop - span, stop) == expected.size());
      }
    }
  }
}

TEST_CASE("a kept sieve lists a narrow range, on both sides of the widest that skips planning") {
  Sieve sieve({.processor = Processor::kCpu});
  constexpr u64 kWidest = kMostNarrowWords * kWordWidth;
  for (const u64 start : {u64{0}, u64{3}, u64{60'000}, u64{1'200'000'000}, kMaxU64 - kWidest}) {
    for (const u64 span : {u64{0}, u64{1}, u64{1000}, kWidest - 1, kWidest}) {
      CAPTURE(start, span);
      CHECK(std::ranges::equal(sieve.to_vector(start, start + span),
                               primes_by_gmp(Range{start, start + span})));
    }
  }
}

TEST_CASE("a scan for the n-th prime counts 2, 3 and 5, and gives up within a long gap") {
  for (u64 origin = 0; origin < 8; ++origin) {
    for (const u64 n : {1, 2, 3, 4, 6575, 6576}) {
      CAPTURE(origin, n);
      CHECK(is_nth_after(nth_if_near(cpu_engine(), {n, origin}).value(), n, origin));
    }
  }
  CHECK(nth_if_near(cpu_engine(), {25, 100, true}) == 2);
  CHECK(!nth_if_near(cpu_engine(), {26, 100, true}));
  CHECK(!nth_if_near(cpu_engine(), {1, 0, true}));
  CHECK(!nth_if_near(cpu_engine(), {1, 4'302'407'359}));  // the next prime is 354 further on
}

}  // namespace
}  // namespace warpsieve::test
