// Numbers of any size, and the first primes, in C++ and in C.
#include "support/catch.hpp"
#include "warpsieve/warpsieve.h"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve::test {
namespace {

using Texts = std::vector<std::string>;

std::string googol_plus(const std::string& digits) {
  return "1" + std::string(100 - digits.size(), '0') + digits;
}

int keep_text(const char* digits, void* context) {
  static_cast<Texts*>(context)->emplace_back(digits);
  return 0;
}

TEST_CASE("C++ takes and gives numbers of any size as decimal text") {
  Sieve sieve;
  CHECK(sieve.is_prime(googol_plus("267")));
  CHECK_FALSE(sieve.is_prime(googol_plus("269")));
  CHECK(sieve.is_prime("0097"));
  CHECK_FALSE(sieve.is_prime(0));
  CHECK(sieve.prime_factors("147573952589676412927") == Texts{"193707721", "761838257287"});
  CHECK(sieve.nth(1, googol_plus("")) == googol_plus("267"));
  CHECK(sieve.nth_before(1, googol_plus("949")) == googol_plus("267"));
  CHECK(sieve.nth(1, "100", {.pattern = {{2, 1}}}) == "105");
  CHECK(sieve.count(googol_plus(""), googol_plus("999")) == 2);
  CHECK(sieve.count("0", "100", {.tuplet = 2}) == 8);
  CHECK(sieve.count(googol_plus("999"), googol_plus("")) == 0);
  CHECK(sieve.to_vector(googol_plus(""), googol_plus("999"), {.first = 1}) ==
        Texts{googol_plus("267")});
  CHECK(sieve.to_vector("10", "20") == Texts{"11", "13", "17", "19"});

  for (const std::string& text :
       Texts{"", "-7", " 7", "1e9", "0x11", std::string(19'730, '9'), std::string(1'000'000, '1')})
    CHECK_THROWS_AS(sieve.is_prime(text), RequestError);
  CHECK_THROWS_AS(sieve.nth(1, googol_plus(""), {.tuplet = 2}), RequestError);
  CHECK_THROWS_AS(sieve.prime_factors("12", {.tuplet = 2}), RequestError);
}

TEST_CASE("progress cancels a search for factors, and the sieve serves again") {
  Sieve sieve;
  const std::string rsa_100 =
      "15226050279225333605356183781326374297180681149613806886579084945801229632589528976540003506"
      "92"
      "006139";
  CHECK_THROWS_AS(sieve.prime_factors(rsa_100, {.progress = [](double) { return false; }}),
                  Cancelled);
  CHECK(sieve.prime_factors("12") == Texts{"2", "2", "3"});
}

TEST_CASE("a list in C++ or C ends after its first matches") {
  Sieve sieve;
  using Numbers = std::vector<std::uint64_t>;
  CHECK(sieve.to_vector(100, UINT64_MAX, {.first = 3}) == Numbers{101, 103, 107});
  CHECK(sieve.to_vector(0, UINT64_MAX, {.pattern = {{1, 0}, {2, 1}}, .first = 2}) ==
        Numbers{2, 5, 3, 7});
  CHECK(sieve.to_vector(0, 4, {.first = 3}) == Numbers{2, 3});
  CHECK_THROWS_AS(
      sieve.to_vector(UINT64_MAX / 2 - 99, UINT64_MAX, {.pattern = {{2, 1}}, .first = 99}),
      RequestError);
  CHECK_THROWS_AS(sieve.count(0, 100, {.first = 3}), RequestError);

  const warpsieve_call_options first{.first = 2};
  std::uint64_t* primes = nullptr;
  std::size_t count = 0;
  REQUIRE(warpsieve_to_array(nullptr, 10, UINT64_MAX, &first, &primes, &count) == WARPSIEVE_OK);
  CHECK(Numbers(primes, primes + count) == Numbers{11, 13});
  warpsieve_free(primes);
}

TEST_CASE("C takes and gives numbers of any size as decimal text") {
  const std::string start = googol_plus("");
  const std::string stop = googol_plus("999");
  int is_prime = 1;
  CHECK(warpsieve_is_prime_text(nullptr, stop.c_str(), &is_prime) == WARPSIEVE_OK);
  CHECK(is_prime == 0);
  std::uint64_t count = 0;
  CHECK(warpsieve_count_text(nullptr, start.c_str(), stop.c_str(), nullptr, &count) ==
        WARPSIEVE_OK);
  CHECK(count == 2);

  Texts found;
  for (const auto& [find, origin] :
       {std::pair{&warpsieve_nth_text, start}, {&warpsieve_nth_before_text, stop}}) {
    char* prime = nullptr;
    REQUIRE(find(nullptr, 1, origin.c_str(), nullptr, &prime) == WARPSIEVE_OK);
    found.emplace_back(prime);
    warpsieve_free(prime);
  }
  CHECK(found == Texts{googol_plus("267"), googol_plus("949")});
  Texts listed;
  CHECK(warpsieve_for_each_text(nullptr, start.c_str(), stop.c_str(), nullptr, keep_text,
                                &listed) == WARPSIEVE_OK);
  CHECK(listed == found);
  Texts factors;
  CHECK(warpsieve_prime_factors_text(nullptr, "18446744073709551617", nullptr, keep_text,
                                     &factors) == WARPSIEVE_OK);
  CHECK(factors == Texts{"274177", "67280421310721"});
  CHECK(warpsieve_is_prime_text(nullptr, nullptr, &is_prime) == WARPSIEVE_REQUEST_ERROR);
  CHECK(warpsieve_is_prime_text(nullptr, "2^7", &is_prime) == WARPSIEVE_REQUEST_ERROR);
}

}  // namespace
}  // namespace warpsieve::test
