#include <numeric>

#include "math/cofactor_filter.hpp"
#include "math/divisor.hpp"
#include "math/primality/is_prime.hpp"
#include "math/seed_primes.hpp"
#include "math/sieving_prime.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "verify/known_values.hpp"
#include "verify/oracles.hpp"

namespace warpsieve::test {
namespace {

TEST_CASE("square roots are exact on both sides of a square") {
  for (const u64 root : {u64{1}, u64{2}, u64{65536}, u64{94'906'267}, u64{kMaxU32}}) {
    CHECK(square_root(root * root - 1) == root - 1);
    CHECK(square_root(root * root) == root);
    CHECK(square_root(root * root + 2 * root) == root);
  }
}

TEST_CASE("a first hit is a multiple, for any 64-bit start") {
  std::mt19937_64 random(1);
  for (const u32 prime : {17, 65537, 7'999'993, 1'073'741'789}) {
    for (const u32 stride : {2, 6, 2310, 30030}) {
      const SievingPrime sieving(prime, stride);
      for (int round = 0; round < 5000; ++round) {
        // Starts that are multiples themselves are the closest to rounding the wrong way.
        const u64 any = round < 100 ? kMaxU64 - round : random() >> round % 64;
        const u64 start = round % 3 == 0 ? round_down(any, prime) : any;
        const u32 hit = sieving.first_hit(start);
        REQUIRE(hit < prime);
        REQUIRE((start % prime + u64{hit} * stride) % prime == 0);
      }
    }
  }
}

TEST_CASE("the cofactor filter passes exactly the numbers with no factor up to 47") {
  const CofactorFilter filter;
  std::mt19937_64 random(2);
  for (u64 round = 0; round < 100'000; ++round) {
    const u64 half = round < 90'000 ? round : random() / 4;
    u32 expected = 0;
    for (u32 bit = 0; bit < 32; ++bit) {
      if (std::gcd(2 * (half + bit) + 1, u64{614'889'782'588'491'410}) == 1) expected |= 1U << bit;
    }
    REQUIRE(filter.passing(CofactorFilter::Place(2 * half + 1)) == expected);
  }
}

TEST_CASE("each half of the primality test passes the primes and its published pseudoprimes") {
  const std::vector<u64> strong{2047, 3277, 4033, 4681, 8321, 15841, 29341};  // OEIS A001262
  const std::vector<u64> lucas{989, 3239, 5777, 10877, 27971, 29681, 30739};  // OEIS A217719
  for (u64 n = 3; n < 31'000; n += 2) {
    CAPTURE(n);
    const bool passes = verify::is_prime_by_gmp(n) || std::ranges::count(strong, n) != 0;
    REQUIRE(pass_strong_test(n)[0] == passes);
    REQUIRE(pass_strong_test(kLastPrime, n, kMaxU64) == std::array{true, passes, false});
    REQUIRE(passes_lucas_test(n) ==
            (verify::is_prime_by_gmp(n) || std::ranges::count(lucas, n) != 0));
  }
}

TEST_CASE("the primality test agrees with GMP") {
  std::vector<u64> numbers(kStrongPseudoprimes.begin(), kStrongPseudoprimes.end());
  // These squares pass the strong test, and have no parameter for the Lucas test.
  numbers.insert(numbers.end(), {u64{1093} * 1093, u64{3511} * 3511});
  std::mt19937_64 random(3);
  for (u64 i = 0; i < 100'000; ++i) {
    numbers.insert(numbers.end(), {i, kMaxU64 - i, random(), (kMaxU32 - i) * (kMaxU32 - i)});
    // When both factors are prime, a quarter of all bases lie about such a product.
    const u64 factor = 3'000'000'000 - 2 * i + 1;
    numbers.push_back(factor * (2 * factor - 1));
  }
  for (const u64 number : numbers) {
    CAPTURE(number);
    REQUIRE(is_prime(number) == verify::is_prime_by_gmp(number));
  }
}

TEST_CASE("the bound on the number of primes is above the published values, and close") {
  for (const verify::KnownValue& known : verify::known_values(u64{1} << 32)) {
    CHECK(prime_count_bound(known.x) >= known.primes);
    CHECK(prime_count_bound(known.x) <= known.primes + known.primes / 100);
  }
}

TEST_CASE("a piece never holds its own sieving primes") {
  CHECK(clear_of_sieving_primes({0, kMaxU64}).stop == kSeedLimit);
  CHECK(clear_of_sieving_primes({kSeedLimit + 1, kMaxU64}).stop == u64{32'880} * 32'880);
  CHECK(clear_of_sieving_primes({(u64{1} << 33) - 1, kMaxU64}).stop == u64{kMaxU32} * kMaxU32);
  CHECK(clear_of_sieving_primes({u64{1} << 33, kMaxU64}).stop == kMaxU64);
}

TEST_CASE("division through estimates is exact beside every multiple") {
  std::mt19937_64 random(9);
  for (int round = 0; round < 100'000; ++round) {
    const u32 value = std::max<u32>(1, static_cast<u32>(random()) >> random() % 32);
    const Divisor divisor(value);
    const u64 dividend = round_down(random() >> random() % 64, value) + random() % 3 - 1;
    const Divisor::Division division = divisor.divide(dividend);
    REQUIRE((division.quotient == dividend / value && division.remainder == dividend % value));
    const u64 small = dividend % (u64{value} << 20);
    REQUIRE(divisor.small_quotient(small) == small / value);
    REQUIRE(divisor.small_quotient(static_cast<u32>(small)) == static_cast<u32>(small) / value);
  }
}

}  // namespace
}  // namespace warpsieve::test
