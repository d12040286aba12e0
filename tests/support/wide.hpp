// Numbers past 2^64.
#pragma once

#include <string_view>
#include <vector>

#include "verify/oracles.hpp"

namespace warpsieve::test {

inline u128 wide(std::string_view digits) {
  u128 value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
}

inline std::vector<u128> primes_by_gmp(WideRange range) {
  std::vector<u128> primes;
  for (u128 offset = 0; offset <= range.stop - range.start; ++offset) {
    if (verify::is_prime_by_gmp(range.start + offset)) primes.push_back(range.start + offset);
  }
  return primes;
}

}  // namespace warpsieve::test
