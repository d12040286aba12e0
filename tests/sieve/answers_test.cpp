// Every engine's bits, and every kind of answer. Each test program runs this on its own engines.
#include <fmt/format.h>

#include "math/seed_primes.hpp"
#include "questions/gaps/gaps.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/platform.hpp"
#include "verify/audit.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("every engine gives the oracle's bits, for ranges of any alignment") {
  for_each_engine([](const Engine& engine) {
    std::mt19937_64 random(30);
    for (int round = 0; round < 8; ++round) {
      check_bits(engine, random_range(random, 44, on_whole_gpu() ? 28 : 23));
      check_bits(engine, random_range(random, 64, 14));
    }
    check_bits(engine, {0, on_whole_gpu() ? 1'000'000'000U : 12'000'000});
    check_bits(engine, {kMaxU64 - 5000, kMaxU64});
    // The last rows that the GPU stores end here.
    for (const u64 edge : {u64{2310} * 1024 * 4, u64{6} * 1024 * 1541}) {
      for (const u64 stop : {edge - 1, edge, edge + 1, edge + 5})
        check_bits(engine, {u64{2310} * 1024 * 3, stop});
    }
  });
}

TEST_CASE("every kind of answer is right near 0, across the seeds, and near 2^64") {
  for_each_engine([](const Engine& engine) {
    for (const u64 start : {0, 3, 4, 5, 6, 7, 12, 29}) {
      for (const u64 stop : {start, start + 2, start + 7, u64{31}, u64{241}})
        check_answers(engine, {start, std::max(start, stop)}, false);
    }
    check_answers(engine, {0, kSeedLimit + 3000});
    if (engine.name != "gpu" || on_whole_gpu())
      check_answers(engine, {kMaxU64 - 500, kMaxU64}, engine.name == "gpu");
  });
}

TEST_CASE("the published maximal gaps are found") {
  for_each_engine([](const Engine& engine) {
    for (const GapClass& gap :
         {GapClass{1132, 1, 1'693'182'318'746'371}, {1550, 1, 18'361'375'334'787'046'697U}}) {
      const WideRange around{gap.first_prime - 700, gap.first_prime + 3000};
      CHECK((gap_histogram(engine, {}, around).back() == gap));
      std::string listed;
      list_gaps(engine, {}, around, {1000},
                [&](u64 size, u64 prime) { listed += fmt::format("{} {};", size, prime); });
      CHECK(listed == fmt::format("{} {};", gap.gap, gap.first_prime));
    }
  });
}

TEST_CASE("single numbers are tested") {
  std::vector<u64> numbers(kStrongPseudoprimes.begin(), kStrongPseudoprimes.end());
  for (u64 n = 0; n < 3000; ++n) numbers.insert(numbers.end(), {n, kMaxU64 - n});
  for_each_engine([&](const Engine& engine) {
    std::vector<u8> answers(numbers.size(), 7);
    engine.source->test(numbers, answers);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      REQUIRE(answers[i] == (verify::is_prime_by_gmp(numbers[i]) ? 1 : 0));
  });
}

TEST_CASE("an audit finds what is not prime, what is missing and what is repeated") {
  std::vector<u64> entries{1, 91, 100'001, 200'000, 7, 7, 199'999, kMaxU64};
  for (u64 n = 200'000; n > 2; --n) {
    if (verify::is_prime_by_gmp(n) && n != 65'761) entries.push_back(n);
  }
  for_each_engine([&](const Engine& engine) {
    const verify::Audit audit = verify::audit_list(engine, {}, {0, 200'000}, {entries});
    CHECK(audit.not_prime.examples == std::vector<u128>{1, 91, 100'001, 200'000});
    CHECK(audit.missing.examples == std::vector<u128>{2, 65'761});
    CHECK(audit.repeated.examples == std::vector<u128>{7, 7, 199'999});
    CHECK((audit.outside == 1 && audit.primes == 17'984));
  });
}

}  // namespace
}  // namespace warpsieve::test
