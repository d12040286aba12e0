// The steps of Gourdon's formula that estimate, each at the edges of its stated bounds.
#include <numeric>
#include <random>

#include "formulas/gourdon/math/easy_leaves.hpp"
#include "formulas/gourdon/math/ordinary_leaves.hpp"
#include "formulas/gourdon/plan.hpp"
#include "math/estimates.hpp"
#include "math/primality/is_prime.hpp"
#include "math/wheel.hpp"
#include "platform/pages.hpp"
#include "support/catch.hpp"
#include "verify/known_values.hpp"

namespace warpsieve::gourdon {
namespace {

// All magnitudes up to `most` are as likely.
u64 up_to(std::mt19937_64& random, u64 most) { return (random() >> random() % 64) % most + 1; }

// Takes the N that puts N/m exactly on an odd number, or just below one, where an estimate that is
// off by a half would show.
template <bool kIsWide>
u64 count_wrong_quotients(u64 most_divisor) {
  std::mt19937_64 random(5);
  u64 wrong = 0;
  for (u32 round = 0; round < 1'000'000; ++round) {
    const u64 low = 2 * (up_to(random, u64{1} << 56) - 1);
    const u64 least = round % 2 == 0 ? most_divisor - up_to(random, most_divisor / 2)
                                     : up_to(random, most_divisor);
    const u64 top = low + kWidestInterval - (round % 4 < 2 ? 0 : up_to(random, 1'000'000));
    const u128 most =
        std::min<u128>({u128{least} * top / (low + 1), most_divisor, least + kMaxU32});
    const u64 m = least + random() % static_cast<u64>(most - least + 1);
    const u128 odd = (u128{least} * top / m - 1) | 1;
    const u128 n = odd * m - random() % 2;
    if (n / m <= low) continue;
    const auto expected = static_cast<u32>((n / m - low - 1) / 2);
    const LeafDivider<kIsWide> divider(static_cast<u64>(n), low, least);
    wrong += divider(static_cast<u32>(m)) != expected ? 1 : 0;
  }
  return wrong;
}

TEST_CASE("a leaf's quotient is exact for the widest interval and the largest divisors") {
  CHECK(count_wrong_quotients<false>(kMostNarrowDivisor) == 0);
  CHECK(count_wrong_quotients<true>(kMaxU64 / kWidestInterval) == 0);
  // The cases are hard enough to catch a divider that is used beyond its bound.
  CHECK(count_wrong_quotients<false>(4 * kMostNarrowDivisor - 1) != 0);
}

TEST_CASE("division by a prime's reciprocal is exact up to its limits") {
  std::mt19937_64 random(6);
  u64 wrong = 0;
  for (u32 round = 0; round < 500'000; ++round) {
    const auto divisor = static_cast<u32>(up_to(random, (1U << 31) - 3) + 2) | 1;
    const u64 reciprocal = reciprocal_of(divisor);
    const u64 n = round_down((kMaxU64 >> 1) - up_to(random, u64{1} << 62), divisor) - round % 2;
    const Division found = divide_by(n, divisor, reciprocal);
    wrong += found.quotient != n / divisor || found.remainder != n % divisor ? 1 : 0;
    const u32 small = round_down(kMaxU32 >> 1, divisor) - round % 2;
    wrong += ShortDivider(divisor, reciprocal)(small) != small / divisor ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("an easy prime divides any product exactly, whatever its high word") {
  std::mt19937_64 random(8);
  u64 wrong = 0;
  for (u32 round = 0; round < 500'000; ++round) {
    const u64 most = integer_root(kMostX, 3);
    const u64 p = (round % 2 == 0 ? up_to(random, most) + 22
                                  : (u64{round % 4 / 2 + 1} << 32) - 4 + random() % 8) |
                  1;
    const EasyPrime prime{reciprocal_of(p), static_cast<u32>(p)};
    const u128 product =
        std::min(u128{up_to(random, u64{1} << 60)} * p - random() % 2, u128{1} << 78);
    const u64 found =
        cofactor_of(product, prime.whole_value(), prime.reciprocal, random() % 2 << 30);
    wrong +=
        std::min<u128>(found, u64{1} << 44) != std::min<u128>(product / p, u64{1} << 44) ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a list tells the high words of its members") {
  // Only the rank words beside the multiples of 2^32 are read.
  constexpr u64 kLast = u64{5} << 31;
  const Pages memory(rank_words_for(kLast) * sizeof(RankWord));
  const std::array<u64, 4> members{5, kMaxU32, u64{kMaxU32} + 2, kLast - 1};
  std::array<u32, 4> numbers{};
  RankWord* const ranks = memory.data<RankWord>();
  for (u32 i = 0; i < members.size(); ++i) numbers[i] = static_cast<u32>(members[i]);
  ranks[(u64{1} << 32) / kRankWordWidth].before = 2;
  ranks[(u64{2} << 32) / kRankWordWidth - 1].before = 3;
  const NumberList list{ranks, numbers.data(), {0, kLast}};
  for (u32 i = 0; i < members.size(); ++i) CHECK(list.at(i) == members[i]);
}

TEST_CASE("an ordinary leaf of the largest n counts what has no tiny factor") {
  const std::vector<RankWord> ranks = make_coprime_ranks();
  const CoprimeTable table{ranks.data()};
  const u128 place = kMostX / kMostZ;
  u64 coprimes = 0;
  for (u32 less = 0; less < 1000; ++less)
    coprimes += std::gcd(static_cast<u32>((place - less) % 9'699'690), 9'699'690U) == 1 ? 1 : 0;
  CHECK((table.leaf(kMostX, kMostZ) == table.leaf(place - 1000, 1) + coprimes));
}

TEST_CASE("every odd number of an interval finds its bit of the wheel") {
  u32 bits = 0;
  u64 wrong = 0;
  for (u32 j = 0; j < kWidestInterval / 2; ++j) {
    bits += std::gcd(2 * j + 1, 30U) == 1 ? 1 : 0;
    wrong += wheel_bit_up_to(j) != bits - 1 ? 1 : 0;
  }
  CHECK(wrong == 0);
}

TEST_CASE("rounded logarithms tell the sign of mu, with or without the largest factor") {
  std::mt19937_64 random(7);
  u64 wrong = 0;
  for (u32 round = 0; round < 100'000; ++round) {
    u64 m = 1;
    u32 weights = 0;
    u32 factors = 0;
    for (u32 prime = kFirstLeafPrime;; ++prime) {
      prime += up_to(random, round % 2 == 0 ? 8 : 3'000'000) - 1;
      while (!is_prime_by_trial_and_test(prime)) ++prime;
      if (u128{m} * prime > kMostZ || prime >= 1U << 22) break;
      m *= prime;
      ++factors;
      wrong += factors > 1 && is_mu_negative(m, weights) != (factors % 2 == 1) ? 1 : 0;
      weights += factor_weight(prime);
      wrong += is_mu_negative(m, weights) != (factors % 2 == 1) ? 1 : 0;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("integer roots are exact at and beside powers") {
  for (const u64 root : {2ULL, 19ULL, 65'536ULL, 2'642'246ULL, 5'623'413ULL}) {
    u128 power = root;
    for (u32 degree = 2; degree <= 4; ++degree) {
      power *= root;
      CHECK(integer_root(power, degree) == root);
      CHECK(integer_root(power - 1, degree) == root - 1);
    }
  }
  CHECK(integer_root(kMostX, 3) == 10'000'000'000);
}

TEST_CASE("every published count passes the test of plausibility") {
  const auto values = verify::known_values(kMostX, Method::kCombinatorial);
  REQUIRE((values.back().x >= kMostX / 1000));
  for (const auto& [x, primes] : values) {
    const auto real = static_cast<long double>(x);
    CHECK(std::abs(logarithmic_integral(real) - primes) < most_pi_error(static_cast<double>(x)));
  }
}

}  // namespace
}  // namespace warpsieve::gourdon
