#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "math/primality/is_prime.hpp"
#include "questions/factors/factorizer.hpp"

namespace warpsieve::factors {
namespace {

// Brent's search for a cycle of x² - c. It may fail, and then returns the number itself.
u64 find_divisor(u64 number, u64 c) {
  constexpr u64 kStepsPerGcd = 64;
  const Montgomery ring(number);
  u64 runner = 2;
  for (u64 lap = 1;; lap *= 2) {
    const u64 marker = runner;
    for (u64 step = 0; step < lap; step += kStepsPerGcd) {
      u64 product = ring.one();
      for (u64 left = std::min(lap, kStepsPerGcd); left != 0; --left) {
        runner = ring.subtract(ring.multiply(runner, runner), c);
        product = ring.multiply(product, ring.subtract(runner, marker));
      }
      if (const u64 divisor = std::gcd(product, number); divisor != 1) return divisor;
    }
  }
}

u64 proper_divisor(u64 composite) {
  u64 divisor = composite;
  for (u64 c = 1; divisor == composite; ++c) divisor = find_divisor(composite, c % composite);
  return divisor;
}

void append_in_any_order(u64 number, std::vector<u64>& factors) {
  if (is_prime(number)) return factors.push_back(number);
  const u64 divisor = proper_divisor(number);
  append_in_any_order(divisor, factors);
  append_in_any_order(number / divisor, factors);
}

// Multiplying by the inverse modulo 2^64 maps the multiples of a prime, and only those, to their
// quotients.
struct TrialPrime {
  u64 prime;
  u64 inverse;
  u64 largest_quotient;
};

std::vector<TrialPrime> trial_primes() {
  constexpr u64 kTrialLimit = 2000;
  std::vector<TrialPrime> primes;
  for (u64 prime = 3; prime < kTrialLimit; prime += 2) {
    if (is_prime(prime)) primes.push_back({prime, word_inverse(prime), kMaxU64 / prime});
  }
  return primes;
}

}  // namespace

u64 least_prime_factor(u64 number) {
  if (is_prime(number)) return number;
  const u64 divisor = proper_divisor(number);
  return std::min(least_prime_factor(divisor), least_prime_factor(number / divisor));
}

void append_prime_factors(u64 number, std::vector<u64>& factors) {
  static const std::vector<TrialPrime> primes = trial_primes();
  if (number == 0) return;
  factors.insert(factors.end(), std::countr_zero(number), 2);
  number >>= std::countr_zero(number);
  for (const auto& [prime, inverse, largest_quotient] : primes) {
    if (prime * prime > number) return number == 1 ? void() : factors.push_back(number);
    for (; number * inverse <= largest_quotient; number *= inverse) factors.push_back(prime);
  }
  const std::size_t sorted = factors.size();
  if (number != 1) append_in_any_order(number, factors);
  std::ranges::sort(std::span(factors).subspan(sorted));
}

}  // namespace warpsieve::factors
