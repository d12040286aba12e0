// A primality test that is exact below 2^64, for the host and the device.
#pragma once

#include "math/primality/baillie_psw.hpp"

namespace warpsieve {

WARPSIEVE_PORTABLE bool is_prime(u64 n) {
  if (n < 3 || n % 2 == 0) return n == 2;
  return pass_strong_test(n)[0] && passes_lucas_test(n);
}

/// The same, and far quicker on numbers that have not been sieved.
WARPSIEVE_PORTABLE bool is_prime_by_trial_and_test(u64 n) {
  const bool has_small_factor = n % 3 == 0 || n % 5 == 0 || n % 7 == 0 || n % 11 == 0 ||
                                n % 13 == 0 || n % 17 == 0 || n % 19 == 0 || n % 23 == 0;
  return (n <= 23 || !has_small_factor) && is_prime(n);
}

}  // namespace warpsieve
