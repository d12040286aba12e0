// The CPU's complete pattern sieve, whose large primes are made afresh for each bitmap.
#include "matches/sieve/host_sieve.hpp"

#include <random>

#include "math/seed_primes.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "support/catch.hpp"
#include "support/small_caches.hpp"
#include "support/wide.hpp"

namespace warpsieve::test {
namespace {

using namespace patterns;

std::vector<u64> matches_of(IndexSieve& sieve, Range indices) {
  std::vector<u64> found;
  sieve.list({indices}, {[&](std::span<const u64> more) {
               found.insert(found.end(), more.begin(), more.end());
             }});
  return found;
}

std::vector<u64> matches_by_gmp(const Members& members, Range indices) {
  std::vector<u64> found;
  for (u64 index = indices.start; index <= indices.stop; ++index) {
    const auto is_prime = [&](Member member) { return verify::is_prime_by_gmp(member.at(index)); };
    if (std::ranges::all_of(members, is_prime)) found.push_back(index);
  }
  return found;
}

u64 root_of(const Members& members, Range indices) {
  return wide_square_root(members.greatest_at(indices.stop));
}

// Tests then cost so much that the planner takes a complete sieve if it has one.
Plan complete_plan(const Engine& engine, const Members& members, Range indices) {
  Machine machine = cpu_machine(engine);
  machine.costs.strong_test = 1e12;
  return plan_sieve(members, indices, {.lists = true}, machine);
}

TEST_CASE("a bitmap of listed roots serves any pattern, wheel and chunks, in any order") {
  const std::vector<Pattern> patterns{{{1, 0}},         {{14, 1}},        {{4620, 1}},
                                      {{1009, 2}},      {{1, 0}, {1, 2}}, {{1, 0}, {1, 210}},
                                      {{1, 0}, {2, 1}}, {{5, 2}, {7, 4}}, {{1, 0}, {1, 2}, {1, 6}}};
  const std::vector<cpu::VectorPath> paths = cpu::available_paths();
  std::mt19937_64 random(36);
  for (u32 round = 0; round < 2 * patterns.size(); ++round) {
    const Pattern& pattern = patterns[round % patterns.size()];
    const u64 start = ((u64{1} << 42) + random() % 1'000'000) / pattern.back().a;
    const Indexing indexing =
        index_patterns(Window::of({{pattern}, std::nullopt}, {start, start + 150'000})).at(0);
    const Range all = indexing.indices;
    const u32 threads = 1 + round % 3;
    const Engine engine =
        cpu::make_engine(threads, {}, {paths[round / 2 % paths.size()], small_caches()});
    Plan plan{.wheel_limit = seed_primes()[round % 5],
              .table_limit = kLeastTableLimit,
              .depth = kSeedLimit,
              .listed_depth = root_of(indexing.members, all),
              .workers = threads,
              .longest_segment = 2048,
              .chunk_width = 10'000 + random() % 20'000,
              .batch_segments = 1 + random() % 40,
              .seconds = 1};
    plan.sweep_width = plan.chunk_width * (1 + random() % 4);
    CAPTURE(to_text(pattern), start, round);
    const auto sieve = make_wheel_sieve(engine, {{}, all, indexing.members}, plan);

    const std::vector<u64> expected = matches_by_gmp(indexing.members, all);
    REQUIRE(expected.size() > 10);
    CHECK((matches_of(*sieve, all) == expected));
    // The second stretch starts in the middle of the first one's bitmap.
    const u64 middle = expected.size() / 2;
    CHECK(sieve->count({{expected[middle - 1], expected[middle - 1]}}) == 1);
    CHECK(sieve->count({{expected[middle], all.stop}}) == expected.size() - middle);
  }
}

TEST_CASE("the CPU's complete sieve is right across 2^64, and at a prime's square near 1e20") {
  const Engine engine = cpu::make_engine(2);
  constexpr u128 kPrime = 10'000'000'019;
  const Range indices{0, 100'000};
  for (const u128 first : {(u128{1} << 64) - 50'000, kPrime * kPrime - indices.stop}) {
    const Members members{{{first, 1}}};
    const Plan plan = complete_plan(engine, members, indices);
    REQUIRE(plan.listed_depth == root_of(members, indices));
    const auto sieve = make_wheel_sieve(engine, {{}, indices, members}, plan);
    CHECK((matches_of(*sieve, indices) == matches_by_gmp(members, indices)));
  }
}

TEST_CASE("a CPU sieves completely far out if the range repays it, and keeps to a cap") {
  const auto plan_for = [](const Members& members, u64 width, std::optional<u64> cap = {}) {
    return plan_sieve(members, {0, width}, {}, cpu_machine(cpu::make_engine(4, cap)));
  };
  const Members primes{{{wide("100000000000000000000"), 1}}};
  const Members twins{{primes[0], {primes[0].first + 2, 1}}};
  const Members highest{{{u128{1} << 80, 1}}};
  CHECK(plan_for(primes, 1'000'000'000).listed_depth == 10'000'000'000);
  CHECK(plan_for(twins, 1'000'000'000).listed_depth == 10'000'000'000);
  CHECK(plan_for(highest, 100'000'000'000).listed_depth == u64{1} << 40);
  CHECK(plan_for(primes, 100'000).listed_depth == 0);
  CHECK(plan_for(highest, 100'000'000).listed_depth == 0);

  for (const u64 cap : {16 * kMiB, 200 * kMiB, 100 * kGiB}) {
    const Plan plan = plan_for(primes, 1'000'000'000'000, cap);
    const PatternWheel wheel(primes, plan.wheel_limit);
    const u64 bits =
        wheel.residues.size() * round_up(divide_up(plan.sweep_width, wheel.modulus), 64U);
    CAPTURE(cap);
    CHECK((bits > 0 && bits <= kMaxU32));
    CHECK(cpu::LargePrimes::bytes_needed(1, bits / 8, plan.workers, {}) < cap);
  }
}

}  // namespace
}  // namespace warpsieve::test
