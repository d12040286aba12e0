#pragma once

#include <cmath>

#include "math/range.hpp"

namespace warpsieve {

/// li(x), the logarithmic integral. It is taken as 0 below 2.
long double logarithmic_integral(long double x);

/// li(stop) - li(start), and precise even for a narrow range far out.
long double logarithmic_integral(WideRange range);
double expected_primes(WideRange range);

/// The same without the prime powers, which li(x) also counts. These are the first terms of
/// Riemann's R(x), and err in either direction.
double likeliest_primes(WideRange range);

/// About the sum of 1/p over the primes between two limits, by Mertens' theorem.
inline double sum_of_reciprocals(double low, double high) {
  return high > low ? std::log(std::log(high) / std::log(low)) : 0;
}

/// Room for a random count with this mean, which it all but never outgrows.
double with_headroom(double expected);

/// How far π(x) can be from li(x). It is proven up to 1e25, and beyond if Riemann was right.
double most_pi_error(double x);

/// A proven upper bound on the primes in a range.
double most_primes(WideRange range);

}  // namespace warpsieve
