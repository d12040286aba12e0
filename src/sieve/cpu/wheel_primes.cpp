#include "sieve/cpu/wheel_primes.hpp"

#include <algorithm>
#include <numeric>

#include "platform/threads.hpp"

namespace warpsieve::cpu {

WheelPrimes make_wheel_primes(u32 modulus, std::span<const u32> primes, TierLimits limits,
                              u32 threads) {
  WheelPrimes wheel;
  wheel.modulus = modulus;
  wheel.limit = limits.marked;
  for (u32 residue = 1; residue < modulus; residue += 2) {
    if (std::gcd(residue, modulus) == 1) wheel.residues.push_back(static_cast<u16>(residue));
  }
  wheel.patterns = make_pattern_tables(limits.presieve, modulus);

  // With c the inverse of p modulo the wheel's M, (c·p - 1) / M is -1/M modulo p. That is far
  // quicker than Euclid's algorithm for each prime.
  std::vector<u16> inverses(modulus / 2);
  for (const u32 residue : wheel.residues)
    inverses[residue / 2] = static_cast<u16>(modular_inverse(residue, modulus));

  const auto begin = std::ranges::upper_bound(primes, limits.presieve);
  const std::span<const u32> marked(
      begin, std::max(begin, std::ranges::upper_bound(primes, limits.marked)));
  wheel.marked.resize(marked.size());
  parallel_for(marked.size(), 25'000, threads, [&](u64 i) {
    const u32 prime = marked[i];
    wheel.marked[i] = SievingPrime::from_factor(
        prime, static_cast<u32>(u64{inverses[prime % modulus / 2]} * prime / modulus));
  });
  const auto past_modulus =
      std::ranges::upper_bound(wheel.marked, modulus, {}, &SievingPrime::value);
  wheel.marked.erase(
      std::remove_if(wheel.marked.begin(), past_modulus,
                     [&](const SievingPrime& prime) { return modulus % prime.value() == 0; }),
      past_modulus);
  return wheel;
}

}  // namespace warpsieve::cpu
