// On a CPU, a doubling of 64 bits costs as much as a squaring. So those take the base 1/2, which
// the same numbers pass. In Montgomery form 2^-w is just 2^(64 - w), and six bits of the exponent
// need one multiplication and no table.
#include "sieve/cpu/strong_tests.hpp"

#include <algorithm>
#include <tuple>

#include "math/bits.hpp"
#include "math/primality/is_prime.hpp"

namespace warpsieve::cpu {
namespace {

constexpr u32 kWindowBits = 6;

// The number is odd·2^twos + 1.
struct Test {
  explicit Test(u64 number)
      : ring(number), twos(lowest_one(number - 1)), odd(number >> twos), power(ring.one()) {}

  void square() { power = ring.multiply(power, power); }

  void take_window(u32 shift) {
    const u64 window = odd >> shift & 63;
    // 2^64 needs reducing. A mask picks it, as a branch would now and then be mispredicted.
    const u64 if_zero = ring.one() & (0 - ((window - 1) >> 63));
    power = ring.multiply(power, u64{2} << (63 - window) | if_zero);
  }

  Montgomery ring;
  u32 twos;
  u64 odd;
  u64 power;
};

}  // namespace

u32 strong_passers(const StrongGroup<u64>& numbers) {
  auto tests = std::apply([](auto... number) { return std::array{Test(number)...}; }, numbers);
  u64 greatest_odd = 0;
  u32 most_twos = 0;
  for (const Test& test : tests) {
    greatest_odd = std::max(greatest_odd, test.odd);
    most_twos = std::max(most_twos, test.twos);
  }

  for (u32 shift = round_down(highest_one(greatest_odd), kWindowBits);; shift -= kWindowBits) {
#pragma GCC unroll 8
    for (Test& test : tests) test.take_window(shift);
    if (shift == 0) break;
    for (u32 bit = 0; bit < kWindowBits; ++bit) {
#pragma GCC unroll 8
      for (Test& test : tests) test.square();
    }
  }

  u32 passed = 0;
  for (u32 i = 0; i < tests.size(); ++i)
    passed |= static_cast<u32>(tests[i].power == tests[i].ring.one()) << i;
  for (u32 step = 0; step < most_twos; ++step) {
    for (u32 i = 0; i < tests.size(); ++i) {
      Test& test = tests[i];
      const bool is_minus_one = test.power == test.ring.negate(test.ring.one());
      passed |= (static_cast<u32>(is_minus_one) & static_cast<u32>(step < test.twos)) << i;
      test.square();
    }
  }
  return passed;
}

u32 strong_passers(const StrongGroup<u128>& numbers) {
  const auto results = std::apply(
      [](auto... number) { return pass_strong_test<Montgomery128>(number...); }, numbers);
  u32 passed = 0;
  for (u32 i = 0; i < results.size(); ++i) passed |= static_cast<u32>(results[i]) << i;
  return passed;
}

}  // namespace warpsieve::cpu
