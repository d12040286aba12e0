#pragma once

#include "math/integers.hpp"

namespace warpsieve::factors {

/// The least prime factor of an odd number above 1, by Pollard's rho method.
u64 least_prime_factor(u64 number);

}  // namespace warpsieve::factors
