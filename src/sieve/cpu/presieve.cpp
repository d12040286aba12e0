#include "sieve/cpu/presieve.hpp"

#include <functional>
#include <numeric>

#include "math/seed_primes.hpp"

namespace warpsieve::cpu {
namespace {

// Primes share a table while it stays this short. Together the tables fit beside a segment in L2.
constexpr u32 kLongestPeriod = 24'000;

u32 product(std::span<const u32> primes) {
  return std::accumulate(primes.begin(), primes.end(), 1U, std::multiplies<>());
}

}  // namespace

PatternTable::PatternTable(std::span<const u32> primes, u32 modulus)
    : phase_finder_(product(primes), 8 * modulus),
      step_(kStripeBytes % period()),
      bytes_(period() + kStripeBytes) {
  for (const u32 prime : primes) {
    for (u64 bit = 0; bit < 8 * bytes_.size(); bit += prime) bytes_[bit / 8] |= 1U << bit % 8;
  }
}

std::vector<PatternTable> make_pattern_tables(u32 limit, u32 modulus) {
  std::vector<PatternTable> tables;
  std::vector<u32> group;
  for (const u32 prime : seed_primes({0, limit})) {
    if (modulus % prime == 0) continue;
    if (product(group) * prime > kLongestPeriod) {
      tables.emplace_back(group, modulus);
      group.clear();
    }
    group.push_back(prime);
  }
  if (!group.empty()) tables.emplace_back(group, modulus);
  return tables;
}

}  // namespace warpsieve::cpu
