// What every engine must do. Each test program runs this on its own engines.
#include "math/seed_primes.hpp"
#include "schedule/scheduler.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/platform.hpp"
#include "verify/checks.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("every range within [0, 300] is counted") {
  for_each_engine([](const Engine& engine) {
    for (u64 start = 0; start <= 300; ++start) {
      u64 expected = 0;
      for (u64 stop = start; stop <= 300; ++stop) {
        expected += verify::is_prime_by_gmp(stop) ? 1 : 0;
        CAPTURE(start, stop);
        REQUIRE(count_primes(engine, {start, stop}) == expected);
      }
    }
  });
}

TEST_CASE("counts from zero are the published ones") {
  for_each_engine([](const Engine& engine) {
    const verify::Comparison found =
        verify::check_known({engine}, {0, on_whole_gpu() ? 100'000'000'000U : 100'000'000U});
    CHECK(found.checks > 30);
    CHECK(found.failed_checks == 0);
  });
}

TEST_CASE("seeded random ranges are counted") {
  for_each_engine([](const Engine& engine) {
    std::mt19937_64 random(2026);
    for (int round = 0; round < (on_whole_gpu() ? 100 : 20); ++round) {
      check_count(engine, random_range(random, 48, on_whole_gpu() ? 29 : 24));
      check_count(engine, random_range(random, 64, 16));
    }
  });
}

TEST_CASE("the edge of the seed primes is crossed") {
  for_each_engine([](const Engine& engine) { check_around(engine, kSeedLimit + 1, 1000); });
}

TEST_CASE("2^32 and 2^64-1 are reached from both sides") {
  for_each_engine([](const Engine& engine) {
    for (const u64 edge : {u64{1} << 32, kLastPrimeBelow2To32, kLastPrime, kMaxU64}) {
      check_around(engine, edge, 5000);
    }
  });
}

TEST_CASE("squares of primes are not counted") {
  for_each_engine([](const Engine& engine) {
    for (const u64 prime : {u64{257}, u64{65521}, u64{kFirstPrimeBeyondSeeds}, u64{1'000'003},
                            kLastPrimeBelow2To32}) {
      check_around(engine, prime * prime, 3000);
    }
  });
}

TEST_CASE("strong pseudoprimes are not counted") {
  for_each_engine([](const Engine& engine) {
    for (const u64 number : kStrongPseudoprimes) CHECK(count_primes(engine, {number, number}) == 0);
  });
}

TEST_CASE("chunks tile the job, and each is right by itself") {
  for_each_engine([](const Engine& engine) {
    const Range job{0, on_whole_gpu() ? u64{5'000'000'000} : 100'000'000};
    u64 next = job.start;
    const auto sieve = engine.source->prepare(job, Need::kCount);
    for_each_chunk(*sieve, {job}, Need::kCount, {}, [&](Range chunk) {
      return [&next, chunk, count = sieve->count(chunk)] {
        REQUIRE(chunk.start == next);
        CHECK(count() == expected_count(chunk));
        next = chunk.stop + 1;
      };
    });
    CHECK(next == job.stop + 1);
  });
}

TEST_CASE("an abandoned job does not disturb the next") {
  for_each_engine([](const Engine& engine) {
    const auto abandon = [](Range) { throw std::runtime_error("abandoned"); };
    CHECK_THROWS(count_primes(engine, {10'000'000'000, 10'020'000'000}, abandon));
    check_count(engine, {1'000'000, 2'000'000});
  });
}

}  // namespace
}  // namespace warpsieve::test
