#include "math/seed_primes.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace warpsieve {

std::vector<u32> sieve_small_primes(u32 limit) {
  std::vector<u8> odd_composite(limit / 2 + 1);
  std::vector<u32> primes{2};
  for (u32 n = 3; n <= limit; n += 2) {
    if (odd_composite[n / 2] != 0) continue;
    primes.push_back(n);
    for (u64 half = u64{n} * n / 2; half < odd_composite.size(); half += n) odd_composite[half] = 1;
  }
  return primes;
}

std::span<const u32> seed_primes() {
  static const std::vector<u32> primes = sieve_small_primes(kSeedLimit);
  return primes;
}

std::span<const u32> seed_primes(Range range) {
  const std::span<const u32> primes = seed_primes();
  return {std::lower_bound(primes.begin(), primes.end(), range.start),
          std::upper_bound(primes.begin(), primes.end(), range.stop)};
}

u64 prime_count_bound(u64 x) {
  if (x <= kSeedLimit) return seed_primes({0, x}).size();
  // Dusart (2010): π(x) ≤ x / (ln x - 1.1) from 60184 on.
  const auto real = static_cast<double>(x);
  return static_cast<u64>(real / (std::log(real) - 1.1)) + 1;
}

Range clear_of_sieving_primes(Range range) {
  if (range.start <= kSeedLimit) return {range.start, std::min<u64>(range.stop, kSeedLimit)};
  // Half the start leaves room for engines that round their sieving primes up to whole batches.
  const u64 largest_root = range.start / 2;
  if (largest_root > kMaxU32) return range;
  return {range.start, std::min(range.stop, largest_root * largest_root)};
}

}  // namespace warpsieve
