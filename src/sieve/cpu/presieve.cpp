#include "sieve/cpu/presieve.hpp"

#include <utility>

#include "math/seed_primes.hpp"

namespace warpsieve::cpu {
namespace {

// Primes share a table while it stays this short. Together the tables fit beside a segment in L2.
constexpr u32 kLongestPeriod = 24'000;

}  // namespace

PatternTable::PatternTable(u32 period, std::span<const patterns::Multiples> multiples, u64 modulus)
    : phase_finder_(period, 8 * modulus % period),
      step_(kStripeBytes % period),
      bytes_(period + kStripeBytes) {
  for (const auto [prime, first] : multiples) {
    for (u64 bit = first; bit < 8 * bytes_.size(); bit += prime) bytes_[bit / 8] |= 1U << bit % 8;
  }
}

std::vector<PatternTable> make_pattern_tables(u32 limit, u32 modulus) {
  std::vector<PatternTable> tables;
  std::vector<patterns::Multiples> group;
  u32 period = 1;
  for (const u32 prime : seed_primes({0, limit})) {
    if (modulus % prime == 0) continue;
    if (period * prime > kLongestPeriod) {
      tables.emplace_back(std::exchange(period, 1), group, modulus);
      group.clear();
    }
    group.push_back({prime, 0});
    period *= prime;
  }
  if (!group.empty()) tables.emplace_back(period, group, modulus);
  return tables;
}

}  // namespace warpsieve::cpu
