#include "sieve/cpu/lucas_tests.hpp"

#include <algorithm>
#include <tuple>

#include "math/primality/baillie_psw.hpp"

namespace warpsieve::cpu {
namespace {

struct LucasTest {
  explicit LucasTest(u64 n) : ring(n), parameter(ring, n), ladder(ring, n, parameter) {}

  Montgomery ring;
  LucasParameter<Montgomery> parameter;
  LucasLadder<Montgomery> ladder;
};

}  // namespace

u32 lucas_passers(const LucasGroup& numbers) {
  auto tests = std::apply([](auto... n) { return std::array{LucasTest(n)...}; }, numbers);
  for (u32 bit = highest_one(std::ranges::max(numbers)) + 1; bit-- != 0;) {
#pragma GCC unroll 4
    for (LucasTest& test : tests) test.ladder.step(test.ring, bit);
  }
  u32 passed = 0;
  for (u32 i = 0; i < tests.size(); ++i) {
    auto& [ring, parameter, ladder] = tests[i];
    if (parameter.decides() ? parameter.decides_for_prime(numbers[i])
                            : ladder.passes(ring, parameter))
      passed |= 1U << i;
  }
  return passed;
}

}  // namespace warpsieve::cpu
