#include "algorithms/factors/rho.hpp"

#include <algorithm>
#include <numeric>

#include "math/primality.hpp"

namespace warpsieve::factors {
namespace {

// Brent's search for a cycle of x² - c. It may fail, and then returns the number itself.
u64 find_divisor(u64 number, u64 c) {
  constexpr u64 kStepsPerGcd = 64;
  const Montgomery ring(number);
  const auto subtract = [&](u64 a, u64 b) { return a - b + (a < b ? number : 0); };
  u64 runner = 2;
  for (u64 lap = 1;; lap *= 2) {
    const u64 marker = runner;
    for (u64 step = 0; step < lap; step += kStepsPerGcd) {
      u64 product = ring.one();
      for (u64 left = std::min(lap, kStepsPerGcd); left != 0; --left) {
        runner = subtract(ring.multiply(runner, runner), c);
        product = ring.multiply(product, subtract(runner, marker));
      }
      if (const u64 divisor = std::gcd(product, number); divisor != 1) return divisor;
    }
  }
}

}  // namespace

u64 least_prime_factor(u64 number) {
  if (is_prime(number)) return number;
  u64 divisor = number;
  for (u64 c = 1; divisor == number; ++c) divisor = find_divisor(number, c % number);
  return std::min(least_prime_factor(divisor), least_prime_factor(number / divisor));
}

}  // namespace warpsieve::factors
