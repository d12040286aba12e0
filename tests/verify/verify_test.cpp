#include "cli/verify_report.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "verify/judges.hpp"
#include "verify/reference_sieve.hpp"

namespace warpsieve::test {
namespace {

// An engine that misses one prime.
class Missing final : public Engine {
 public:
  explicit Missing(u64 prime) : prime_(prime) {}

  std::string name() const override { return "faulty"; }
  std::string kernel() const override { return "none"; }
  void prepare(Range job) override { sound_->prepare(job); }
  Range next_chunk(Range remaining) const override { return remaining.first(1000); }

  Pending<u64> count(Range chunk) override {
    return [this, chunk] { return sound_->count(chunk)() - (chunk.contains(prime_) ? 1 : 0); };
  }

 private:
  u64 prime_;
  std::unique_ptr<Engine> sound_ = verify::make_reference_engine(1, std::nullopt);
};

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
  const verify::Comparison found = verify::compare_known(*reference, 1'000'000'000);
  CHECK(found.checks == 9 + 29);
  CHECK(found.agrees());
}

TEST_CASE("the reference is judged by GMP, and every other engine by the reference") {
  CHECK(verify::make_judge_for(*verify::make_reference_engine(1, std::nullopt), 1)->name() ==
        "GMP");
  CHECK(verify::make_judge_for(Missing(2), 1)->name() == "reference");
}

TEST_CASE("one missed prime is a mismatch that names its chunk") {
  Missing engine(7919);
  const auto judge = verify::make_judge_for(engine, 1);
  const cli::VerifyReport report{
      {0, 9999}, "faulty", "reference", "chunk", verify::compare_chunks(engine, *judge, {0, 9999})};
  CHECK(contains(report.text(),
                 "7000 to 7999: counted 106, expected 107\nMISMATCH in 1 of 10 chunks\n"));
  CHECK(contains(report.json().line(), R"("ok": false)"));
}

TEST_CASE("one missed prime fails every published value from there on") {
  Missing engine(7919);
  const verify::Comparison found = verify::compare_known(engine, 20'000);
  CHECK(found.failed_checks == 3);  // 8192, 10000 and 16384
}

}  // namespace
}  // namespace warpsieve::test
