#include "math/short_sieve.hpp"

#include <algorithm>
#include <array>

#include "math/seed_primes.hpp"

namespace warpsieve {

u64* write_short_primes(Range range, u64* out) {
  if (range.stop <= kSeedLimit) return std::ranges::copy(seed_primes(range), out).out;

  // The range lies above its sieving primes. Position i stands for 2·(first + i) + 1.
  const auto first = static_cast<u32>(range.start / 2);
  const auto size = static_cast<u32>((range.stop + 1) / 2 - first);
  std::array<u8, kMostShortWidth / 2 + 1> is_composite{};
  for (const u32 prime : seed_primes({3, square_root(range.stop)})) {
    u32 position = prime - 1 - (first + prime / 2) % prime;
    for (u32 reach = prime; reach < size; reach += prime, position += prime)
      is_composite[position] = 1;
    // The last multiple may miss. A spare position takes it, as a branch could not be predicted.
    is_composite[std::min(position, size)] = 1;
  }
  for (u32 position = 0; position < size; ++position) {
    *out = 2 * (first + position) + 1;
    out += 1 - is_composite[position];
  }
  return out;
}

}  // namespace warpsieve
