#pragma once

#include "math/range.hpp"

namespace warpsieve {

/// li(x), the logarithmic integral. It is taken as 0 below 2.
long double logarithmic_integral(long double x);

/// li(stop) - li(start), and precise even for a narrow range near 2^64.
double expected_primes(Range range);

/// How far π(x) can be from li(x). It is proven up to 1e25, and beyond if Riemann was right.
double most_pi_error(double x);

/// A proven upper bound on the primes in a range.
double most_primes(Range range);

}  // namespace warpsieve
