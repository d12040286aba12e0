#include <numeric>

#include "matches/sieve/spread_sort.hpp"
#include "questions/nth/nth.hpp"
#include "questions/tally/reducers.hpp"
#include "sieve/cpu/cpu_engine.hpp"
#include "support/answers.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/oracle.hpp"
#include "warpsieve/errors.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("answers are right with a chunk ending at every word, even within a gap") {
  const Engine engine = wrapped_engine(1);
  check_answers(engine, {0, 30'000}, false);
  check_answers(engine, {4'302'406'000, 4'302'409'000}, false);  // a gap of 354 leaves a word empty
}

TEST_CASE("long steps are counted without a reducer") {
  const Engine engine = wrapped_engine(700);
  std::vector<std::pair<u64, u64>> rows;
  count_every(engine, {}, {1000, 3500}, 1000, 1,
              [&](u64 x, auto counts) { rows.emplace_back(x, counts[0]); });
  CHECK((rows == std::vector<std::pair<u64, u64>>{
                     {2000, 303 - 168}, {3000, 430 - 168}, {3500, 489 - 168}}));
}

TEST_CASE("a step of 1 has a row for each number, over more than one set of counters") {
  u64 next = 1;
  u64 last_count = 0;
  u64 wrong = 0;
  count_every(cpu_engine(), {}, {0, 3'000'000}, 1, 1, [&](u64 x, auto counts) {
    const u64 count = counts.front();
    wrong += x != next++ || count - last_count != (verify::is_prime_by_gmp(x) ? 1 : 0) ? 1 : 0;
    last_count = count;
  });
  CHECK((wrong == 0 && last_count == 216'816));
}

TEST_CASE("the counts by residue are right for any modulus, on any number of threads") {
  for (const Range range :
       {Range{0, 3'100'000}, Range{1'000'003, 1'000'033}, Range{kMaxU64 - 150'000, kMaxU64}}) {
    std::vector<u64> primes;
    for (u64 offset = 0; offset <= range.stop - range.start; ++offset) {
      if (verify::is_prime_by_gmp(range.start + offset)) primes.push_back(range.start + offset);
    }
    for (const u32 modulus : {7, 8191, 8193, 999'983, 1'000'000}) {
      std::vector<u64> expected(modulus);
      for (const u64 prime : primes) ++expected[prime % modulus];
      for (const u32 threads : {1, 7}) {
        CAPTURE(range.start, modulus, threads);
        CHECK((count_residues(cpu::make_engine(threads), {}, range, modulus) == expected));
      }
    }
  }
}

TEST_CASE("a residue's count can rise in more turns than a byte holds") {
  // Real primes never fill a counter in every turn, so this calls every number with a bit prime.
  constexpr u64 kModulus = 9000;
  constexpr u64 kTurns = 800;
  const Range range{0, kModulus * kTurns - 1};
  std::vector<u64> counts;
  const ReducerOf<CountBits> reducer(
      [&](Range piece) {
        return CountBits{{Bins(Window::of({}, range), piece, 0, kMaxU128, kModulus)}};
      },
      [&](const Piece& /*piece*/, const CountBits& /*own*/, const u32* cells) {
        counts.assign(cells, cells + kModulus);
      },
      {});
  HostReduction reduction(reducer, range, 1);
  reduction.add(PrimeBits{range, std::vector<u64>(words_covering(range), kMaxU64).data()});
  reduction.finish();
  std::vector<u64> expected(kModulus);
  for (u64 residue = 0; residue < kModulus; ++residue)
    expected[residue] = std::gcd(residue, 30) == 1 ? kTurns : 0;
  CHECK((counts == expected));
}

TEST_CASE("spread values are sorted, also when they crowd together or fill 64 bits") {
  std::mt19937_64 random(3);
  std::vector<u64> scratch;
  for (const Range range :
       {Range{7, 7}, Range{5, 100'000}, Range{kMaxU64 - 999'999'999, kMaxU64}, Range{0, kMaxU64}}) {
    for (const std::size_t size : {0, 1, 2, 3000, 150'000}) {
      std::vector<u64> values(size);
      for (std::size_t i = 0; i < size; ++i)
        values[i] = std::uniform_int_distribution(
            range.start, i < 500 ? range.first(99).stop : range.stop)(random);
      std::vector<u64> expected = values;
      std::ranges::sort(expected);
      patterns::sort_spread(range, values, scratch, 3);
      CHECK((values == expected));
    }
  }
}

TEST_CASE("the n-th prime is found from either side") {
  const auto engine = cpu_engine();
  CHECK((nth_prime(engine, {100'000'000}) == 2'038'074'743));
  CHECK((nth_prime(engine, {78'498, 1'000'000, true}) == 2));
  CHECK((nth_prime(engine, {1, kMaxU64, true}) == kLastPrime));
  CHECK((nth_prime(engine, {1, kLastPrime - 1}) == kLastPrime));
  std::mt19937_64 random(5);
  for (int round = 0; round < 40; ++round) {
    const u64 origin = 10'000'000 + random() % 1'000'000'000;
    const NthQuery query{1 + random() % 90'000, origin, round % 2 == 0};
    const u64 prime = nth_prime(engine, query);
    REQUIRE(verify::is_prime_by_gmp(prime));
    REQUIRE(expected_count(query.before ? Range{prime, origin - 1} : Range{origin + 1, prime}) ==
            query.n);
  }
}

TEST_CASE("running out of primes is an error at either end") {
  const auto refusal = [](NthQuery query) {
    return message_of<RequestError>([&] { nth_prime(cpu_engine(), query); });
  };
  CHECK(refusal({78'499, 1'000'000, true}) == "there are only 78498 primes before 1000000");
  CHECK(refusal({1, 0, true}) == "there are no primes before 0");
  CHECK(refusal({4, kMaxU64 - 100}) ==
        "there are only 3 primes after 18446744073709551515 and below 2^64");
  CHECK(contains(refusal({1'000'000'000'000'000'000}), "fewer than 1000000000000000000 primes"));
}

}  // namespace
}  // namespace warpsieve::test
