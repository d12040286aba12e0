#pragma once

namespace warpsieve {

/// How primes are counted. kSieve finds each one, in a time that grows with the range's width.
/// kCombinatorial works out π at both ends by Gourdon's formula, in a time that grows with their
/// height to the power 2/3. kAuto takes the one that should end first.
enum class Method { kAuto, kSieve, kCombinatorial };

}  // namespace warpsieve
