// The small types that questions are put and answered with.
#pragma once

#include <string>

namespace warpsieve {

/// The member a·n + b of a pattern. `a` is at least 1.
struct LinearForm {
  __uint128_t a = 1;
  __int128_t b = 0;

  bool operator==(const LinearForm&) const = default;
};

/// How primes are counted. kSieve finds each one, in a time that grows with the range's width.
/// kCombinatorial works out π at both ends by Gourdon's formula, in a time that grows with their
/// height to the power 2/3. kAuto takes the one that should end first.
enum class Method { kAuto, kSieve, kCombinatorial };

/// What is added up for each prime p: p itself, 1/p, or its natural logarithm.
enum class Summand { kValue, kReciprocal, kLogarithm };

/// A sum in decimal notation. That of the primes themselves is exact. The others have 18 to 20
/// significant digits, and lie within `error_bound`, one unit of the last digit, of the true sum.
struct DecimalSum {
  std::string digits;
  double error_bound = 0;
};

}  // namespace warpsieve
