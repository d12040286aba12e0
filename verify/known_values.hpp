// The published values in data/, which the build embeds.
#pragma once

#include <string>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve::verify {

struct KnownValue {
  u64 x;
  u64 primes;  // π(x)
};

/// The values with x up to `stop`, in order.
std::vector<KnownValue> known_values(u64 stop);

/// Who published them.
std::vector<std::string> known_sources();

}  // namespace warpsieve::verify
