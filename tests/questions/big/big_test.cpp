// Numbers past 2^128, beside GMP's own search and products of known primes.
#include <fmt/format.h>

#include <random>

#include "api/solver.hpp"
#include "platform/threads.hpp"
#include "questions/big/curves.hpp"
#include "support/catch.hpp"
#include "support/engines.hpp"
#include "support/folder.hpp"
#include "verify/big_checks.hpp"

namespace warpsieve::test {
namespace {

using Bigs = std::vector<Big>;

Big prime_after(const Big& number) {
  Big prime;
  mpz_nextprime(prime.get_mpz_t(), number.get_mpz_t());
  return prime;
}

Bigs primes_by_gmp(const Big& start, u64 span) {
  Bigs primes;
  for (Big prime = prime_after(start - 1); prime <= start + gmp_word(span);
       prime = prime_after(prime))
    primes.push_back(prime);
  return primes;
}

Bigs listed(const Scheduler& scheduler, const big::Walk& walk, u64 span) {
  Bigs primes;
  const u64 count = big::list_primes(scheduler, walk, {0, span}, {},
                                     [&](const Big& prime) { primes.push_back(prime); });
  CHECK(count == primes.size());
  return primes;
}

Bigs factors_of(const Big& number, u32 threads = 2) {
  Bigs found;
  big::factor_each(
      {&number, 1}, threads,
      [&](const Big& /*number*/, std::span<const Big> own) {
        found.assign(own.begin(), own.end());
      },
      [](const Big& /*composite*/) {});
  return found;
}

TEST_CASE("a big window has GMP's primes, in both directions and by both routes") {
  gmp_randclass random(gmp_randinit_default);
  random.seed(34);
  const Engine engine = cpu_engine();
  for (const u32 bits : {128, 129, 130, 191, 192, 193, 256, 333, 512, 1024}) {
    for (const u64 span : {0, 1, 2, 3, 777, 3000}) {
      const Big start = random.get_z_bits(bits - 1) + (Big(1) << (bits - 1));
      CAPTURE(start.get_str(), span);
      Bigs expected = primes_by_gmp(start, span);
      CHECK((listed(engine, {start}, span) == expected));
      CHECK(big::count_primes(engine, {start, false, bits < 300}, {0, span}) == expected.size());
      std::ranges::reverse(expected);
      CHECK((listed(engine, {start + gmp_word(span), true}, span) == expected));
    }
  }
}

TEST_CASE("a big window has the primes at both of its ends") {
  const Big first = prime_after(Big(1) << 200);
  const Big second = prime_after(first);
  const u64 gap = Big(second - first).get_ui();
  CHECK((listed(cpu_engine(), {first}, gap) == Bigs{first, second}));
  CHECK((listed(cpu_engine(), {second, true}, gap) == Bigs{second, first}));
  CHECK(listed(cpu_engine(), {first + 1}, gap - 2).empty());
}

TEST_CASE("a window that spans two segments is sieved past the seed primes, and agrees with GMP") {
  const big::Walk walk{Big(1) << 128};
  const Bigs all = listed(cpu_engine(), walk, 4'300'000);
  // This stretch has the place where the segments meet.
  const Bigs expected = primes_by_gmp(walk.at(4'100'000), 200'000);
  CHECK((Bigs(all.end() - std::ssize(expected), all.end()) == expected));
  CHECK((all.end()[-std::ssize(expected) - 1] < walk.at(4'100'000)));
}

TEST_CASE("the n-th big prime is that of the list, on one engine or several") {
  const Big origin = (Big(1) << 130) + 7;
  const Bigs primes = primes_by_gmp(origin + 1, 330'000);
  const std::vector team{cpu::make_engine(1), cpu::make_engine(1)};
  for (const u64 n : {1, 2, 99, 100, 1000, 1001, 3400}) {
    CAPTURE(n);
    for (const Resources& resources : {on(team.front()), on(team)}) {
      CHECK((big::find_nth(Scheduler(resources), {origin}, n) == primes.at(n - 1)));
      CHECK((big::find_nth(Scheduler(resources), {primes.at(n), true}, n) == primes.front()));
    }
  }
}

TEST_CASE("the first primes of a big list resume from a checkpoint, and keep their numbering") {
  const big::Walk walk{Big(1) << 140};
  const Bigs primes = primes_by_gmp(walk.origin, 300'000);
  std::string expected;
  for (std::size_t i = 0; i < 2500; ++i)
    expected += fmt::format("{} {}\n", i + 1, primes.at(i).get_str());

  const Folder folder;
  const Engine engine = cpu_engine();
  const auto write = [&](Resources resources) {
    JobFiles files({.checkpoint = folder / "c"}, files::Target{folder / "b"}, false);
    resources.checkpoint = files.checkpoint();
    write_big_list(Scheduler(resources), walk, {0, kMaxU64},
                   {RowFormat::kBFile, false, First{2500}}, files.output());
    files.finish();
  };
  for (const double share : {0.2, 0.6, 0.8})
    CHECK_THROWS_AS(write(interrupted_after(share, on(engine))), Interrupted);
  write(on(engine));
  CHECK((read_file(folder / "b") == expected));
}

TEST_CASE("the check of a big window fails if the sieve crosses a prime off") {
  const big::Walk walk{Big(1) << 150};
  const verify::Comparison sound = verify::check_big_window(cpu_engine(), walk, {0, 20'000});
  CHECK(sound.agrees());
  CHECK(sound.checks == primes_by_gmp(walk.origin, 20'000).size());
  // So low a walk breaks its promise, and meets its own sieving primes.
  const verify::Comparison broken = verify::check_big_window(cpu_engine(), {100}, {0, 100});
  CHECK(broken.failed_checks == 21);
  CHECK(broken.mismatches.front().subject == "101");
}

TEST_CASE("a product of seeded primes and their powers is split into just those") {
  std::mt19937_64 random(34);
  for (int round = 0; round < 300; ++round) {
    Bigs primes;
    Big product = 1;
    // The least sizes lie just past trial division, where one curve finds many factors at once.
    const u32 most_bits = std::array{17U, 20U, 36U}.at(round % 3);
    for (u64 count = 1 + random() % 9; count != 0; --count) {
      const Big prime = prime_after(to_big(random() >> (64 - most_bits)));
      for (u64 exponent = random() % 4 == 0 ? 2 + random() % 3 : 1; exponent != 0; --exponent)
        product *= primes.emplace_back(prime);
    }
    if (round % 2 == 0) product *= primes.emplace_back(prime_after(Big(1) << (60 + round)));
    std::ranges::sort(primes);
    CAPTURE(product.get_str());
    CHECK((factors_of(product, 1 + round % 2) == primes));
  }
}

TEST_CASE("a pseudoprime or a power is never given as a prime") {
  // The least strong pseudoprimes to the first 12 and the first 13 prime bases.
  CHECK((factors_of(Big("318665857834031151167461")) == Bigs{399165290221, 798330580441}));
  CHECK((factors_of(Big("3317044064679887385961981")) == Bigs{1287836182261, 2575672364521}));
  const Big mersenne = (Big(1) << 521) - 1;
  CHECK((factors_of(mersenne * mersenne * mersenne) == Bigs(3, mersenne)));
  CHECK((factors_of(Big(1) << 65'535) == Bigs(65'535, 2)));
  CHECK(factors_of(0).empty());
  CHECK(factors_of(1).empty());
}

TEST_CASE("a heartbeat ends a search for factors, even within a long curve") {
  const Big hard = prime_after(Big(1) << 300) * prime_after(Big(1) << 301);
  const Heartbeat heartbeat([] { throw Interrupted(); });
  for (const u32 threads : {1, 3}) {
    CHECK_THROWS_AS(factors_of(hard, threads), Interrupted);
    u64 curve = 20'000;
    CHECK_THROWS_AS(big::divisor_by_curves(hard, curve, kMaxU64, threads), Interrupted);
  }
}

}  // namespace
}  // namespace warpsieve::test
