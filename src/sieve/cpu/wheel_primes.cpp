#include "sieve/cpu/wheel_primes.hpp"

#include <algorithm>

#include "math/wheel.hpp"
#include "platform/threads.hpp"

namespace warpsieve::cpu {

WheelPrimes make_wheel_primes(u32 modulus, std::span<const u32> primes, TierLimits limits,
                              u32 threads) {
  WheelPrimes wheel;
  wheel.modulus = modulus;
  for (u32 residue = 1; residue < modulus; residue += 2) {
    if (is_on_wheel(residue, modulus)) wheel.residues.push_back(static_cast<u16>(residue));
  }
  wheel.patterns = make_pattern_tables(limits.presieve, modulus);

  const auto above = [&](u32 limit) { return std::ranges::upper_bound(primes, limit); };
  const auto dense_begin = above(limits.presieve);
  const auto sparse_end = std::max(dense_begin, above(limits.sparse));
  const auto dense_end = std::clamp(above(limits.dense), dense_begin, sparse_end);
  for (const u32 prime : std::span(dense_begin, dense_end)) {
    wheel.dense[prime % 8 / 2].emplace_back(prime, modulus);
  }

  const std::span<const u32> sparse(dense_end, sparse_end);
  wheel.sparse.resize(sparse.size());
#pragma omp parallel for num_threads(team_size(threads, sparse.size() > 10'000))
  for (std::size_t i = 0; i < sparse.size(); ++i) {
    wheel.sparse[i] = SievingPrime(sparse[i], modulus);
  }
  return wheel;
}

}  // namespace warpsieve::cpu
