#include "sieve/cpu/cpu_engine.hpp"

#include <array>

#include "math/primality/baillie_psw.hpp"
#include "math/seed_primes.hpp"
#include "platform/threads.hpp"
#include "schedule/scheduler.hpp"
#include "sieve/cpu/cpu_sieve.hpp"
#include "sieve/cpu/strong_tests.hpp"
#include "sieve/cpu/vector_path.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/small_caches.hpp"
#include "support/wrapped_engine.hpp"
#include "verify/oracles.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

constexpr u64 kQuadrillion = 1'000'000'000'000'000;

cpu::Tuning never_testing(cpu::Tuning tuning) {
  tuning.tested_number_cost = 1e30;
  return tuning;
}

cpu::JobPlan plan_of(const Engine& engine, Range range, Need need = Need::kCount) {
  return cpu::plan_job(range, need, engine.threads, engine.memory_cap, engine.cpu->tuning);
}

TEST_CASE("buckets give the same count on every path and any number of threads") {
  for (const cpu::VectorPath& path : cpu::available_paths()) {
    for (const u32 threads : {1, 2, 5}) {
      CAPTURE(path.name, threads);
      const Engine engine = cpu::make_engine(threads, {}, {path, never_testing(small_caches())});
      const Range range = Range{kQuadrillion / 1000, kMaxU64}.first(20'000'000);
      check_count(engine, range);
      CHECK(plan_of(engine, range).uses_buckets());
    }
  }
}

TEST_CASE("the CPU's answers are right over many chunks, with and without buckets") {
  const Engine engine = cpu::make_engine(3, {}, {.tuning = never_testing(small_caches())});
  check_answers(engine, {1'000'001, 9'000'000});
  // Only the later of these chunks have large primes.
  const u64 square = u64{kFirstPrimeBeyondSeeds} * kFirstPrimeBeyondSeeds;
  check_bits(engine, {square - 3'000'000, square + 3'000'000});
  const Range high = Range{kQuadrillion / 1000 + 7, kMaxU64}.first(9'000'000);
  check_bits(engine, high);
  CHECK(plan_of(engine, high, Need::kBits).uses_buckets());
  CHECK(engine.source->prepare(high, Need::kBits)->next_chunk(high) != high);
}

TEST_CASE("buckets are right when one thread takes the share of several") {
  const Engine engine =
      cpu::make_engine(4, {}, {cpu::kPortablePath, never_testing(small_caches())});
  const Range job = Range{kQuadrillion / 1000, kMaxU64}.first(20'000'000);
  u64 count = 0;
  parallel_for(2, 2, [&](u64 task) {
    if (task == 0) count = count_primes(engine, job);
  });
  CHECK(count == expected_count(job));
}

TEST_CASE("the full CPU sieve reaches the squares of its largest primes, and 2^64-1") {
  const Engine engine = cpu::make_engine(2, {}, {.tuning = never_testing({})});
  for (const u64 prime : {kFirstPrimeBeyondSeeds, 8'388'617U, 99'999'989U})
    check_around(engine, prime * prime, 2000);
  check_count(engine, {kMaxU64 - 100'000, kMaxU64});
  CHECK(plan_of(engine, {kMaxU64 - 100'000, kMaxU64}).uses_buckets());
}

TEST_CASE("what an engine keeps from one job serves the next, whether higher, lower or wider") {
  for (const cpu::VectorPath& path : cpu::available_paths()) {
    const Engine engine = cpu::make_engine(2, {}, {path});
    std::mt19937_64 random(22);
    for (int job = 0; job < 60; ++job) {
      const Range range = random_range(random, 46, 23);
      CAPTURE(path.name, job);
      (job % 2 == 0 ? check_count : check_bits)(engine, range);
    }
  }
}

TEST_CASE("two sieves of one engine can be in use together") {
  const Engine engine = cpu::make_engine(1);
  const Range low{1'000'000, 1'100'000};
  const Range high{100'000'000'000, 100'002'000'000};
  check_count(engine, low);
  const auto first = engine.source->prepare(low, Need::kBits);
  const auto second = engine.source->prepare(high, Need::kBits);
  read_bits(*first, {low}, [&](const PrimeBits& bits) {
    CHECK(count_primes(*second, {high}) == expected_count(high));
    CHECK(cpu::count_bits(bits) == expected_count(bits.range));
  });
}

TEST_CASE("primes that are too few to repay buckets are all visited") {
  const cpu::Tuning tuning{.bucketed_above_lengths = 3, .visit_cost = 1};
  const auto uses_buckets = [&](u64 start) {
    return cpu::plan_job({start, start + 10'000'000'000}, Need::kCount, 1, {}, tuning)
        .uses_buckets();
  };
  CHECK(!uses_buckets(kQuadrillion / 2));
  CHECK(uses_buckets(10 * kQuadrillion));
}

TEST_CASE("two mebibytes are enough for one thread from 1e12 to 2^64") {
  const Engine engine = cpu::make_engine(1, 2 * kMiB, {.tuning = {}});
  for (const u64 start : {kQuadrillion / 1000, kQuadrillion, kMaxU64 - 1'000'000'000}) {
    for (const Need need : {Need::kCount, Need::kBits})
      CHECK(plan_of(engine, {start, start + 1'000'000'000}, need).memory_bytes <= 2 * kMiB);
  }
}

TEST_CASE("under a cap, visiting more primes never costs a plan its room") {
  const Range job{1000 * kQuadrillion, 1000 * kQuadrillion + 3'000'000'000};
  for (const double lengths : {1.5, 3.0}) {
    const cpu::Tuning tuning{.bucketed_above_lengths = lengths};
    CHECK(cpu::plan_job(job, Need::kBits, 2, 12 * kMiB, tuning).memory_bytes <= 12 * kMiB);
  }
}

TEST_CASE("a cap that is too low for all threads leaves the work to fewer") {
  const Engine engine = cpu::make_engine(64, 4 * kMiB, {.tuning = {}});
  const Range job{10'000'000'000, 10'500'000'000};
  CHECK(plan_of(engine, job).memory_bytes <= 4 * kMiB);
  CHECK(plan_of(engine, job).threads > 1);
  check_count(engine, job);
}

TEST_CASE("a cap on the CPU's memory changes the plan, not the count") {
  const Range job = Range{kQuadrillion / 10, kMaxU64}.first(1'000'000'000);
  const auto engine_within = [](u64 mib) {
    return cpu::make_engine(2, mib * kMiB, {.tuning = {}});
  };
  const u64 least = named_mebibytes(
      message_of<MachineError>([&] { engine_within(1).source->prepare(job, Need::kCount); }));
  CHECK_THROWS_AS(engine_within(least - 1).source->prepare(job, Need::kCount), MachineError);
  check_count(engine_within(least), job.first(2'000'000));
  const auto engine = engine_within(8);
  check_count(engine, job);
  CHECK(plan_of(engine, job).memory_bytes <= 8 * kMiB);
}

TEST_CASE("the strong tests of a group agree with those of each number alone") {
  std::mt19937_64 random(11);
  std::vector<u64> numbers(kStrongPseudoprimes.begin(), kStrongPseudoprimes.end());
  for (u64 odd = 3; odd < 40'000; odd += 2) {
    const u64 with_many_twos = odd << (1 + odd / 2 % 48) | 1;
    numbers.insert(numbers.end(),
                   {odd, with_many_twos, kMaxU64 - odd + 3, random() >> odd % 61 | 3});
  }
  cpu::StrongGroup<u64> group{};
  for (std::size_t first = 0; first + group.size() <= numbers.size(); first += 3) {
    std::copy_n(&numbers[first], group.size(), group.begin());
    u32 expected = 0;
    for (u32 i = 0; i < group.size(); ++i) expected |= pass_strong_test(group[i])[0] ? 1U << i : 0;
    CAPTURE(group);
    REQUIRE(cpu::strong_passers(group) == expected);
  }
}

TEST_CASE("the tests of many numbers at once agree with GMP at every size") {
  std::mt19937_64 random(12);
  std::vector<u64> numbers(kStrongPseudoprimes.begin(), kStrongPseudoprimes.end());
  for (u64 offset = 0; offset < 400; ++offset) {
    numbers.push_back(offset);
    for (u32 bits = 8; bits <= 64; ++bits) {
      const u64 greatest = kMaxU64 >> (64 - bits);
      numbers.insert(numbers.end(),
                     {greatest - offset, greatest / 2 + offset, random() & greatest});
    }
  }
  std::vector<u8> answers(numbers.size(), 2);
  cpu::make_engine(2).source->test(numbers, answers);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    CAPTURE(numbers[i]);
    REQUIRE(answers[i] == (verify::is_prime_by_gmp(numbers[i]) ? 1 : 0));
  }
}

}  // namespace
}  // namespace warpsieve::test
