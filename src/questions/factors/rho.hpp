#pragma once

#include <vector>

#include "math/integers.hpp"

namespace warpsieve::factors {

/// The least prime factor of an odd number above 1, by Pollard's rho method.
u64 least_prime_factor(u64 number);

/// Appends the prime factors of any number in ascending order. 0 and 1 have none.
void append_prime_factors(u64 number, std::vector<u64>& factors);

}  // namespace warpsieve::factors
