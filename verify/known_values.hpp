// The published values in data/, which the build embeds.
#pragma once

#include <string>
#include <vector>

#include "math/integers.hpp"
#include "warpsieve/types.hpp"

namespace warpsieve::verify {

struct KnownValue {
  u128 x;
  u128 primes;  // π(x)
};

/// The values with x up to `stop` that a method is checked on, in order.
std::vector<KnownValue> known_values(u128 stop, Method method = Method::kSieve);

/// Says who published them.
std::string describe_known_values();

}  // namespace warpsieve::verify
