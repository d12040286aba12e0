#include "matches/sieve/tables.hpp"

#include "matches/density.hpp"
#include "math/seed_primes.hpp"

namespace warpsieve::patterns {
namespace {

std::vector<SmallRoots> group_small_roots(const Members& members, const Plan& plan, u64 modulus) {
  std::vector<SmallRoots> groups;
  for (const u32 prime : seed_primes({plan.wheel_limit + 1, plan.table_limit})) {
    const std::vector<u32> roots = roots_modulo(prime, members);
    if (roots.empty()) continue;
    if (groups.empty() || groups.back().period * prime > plan.longest_period) groups.emplace_back();
    groups.back().period *= prime;
    const u32 inverse = modular_inverse(modulus % prime, prime);
    for (const u32 root : roots) groups.back().multiples.push_back({prime, root * inverse % prime});
  }
  return groups;
}

}  // namespace

PatternWheel::PatternWheel(const Members& members, u32 largest_prime) {
  for (const u32 prime : seed_primes({0, largest_prime})) {
    u64 roots = 0;
    for (const u32 root : roots_modulo(prime, members)) roots |= u64{1} << root;
    if (roots == 0) continue;

    // No division is left in the inner loop, which may run millions of times.
    std::vector<u8> remainders(residues.size());
    std::ranges::transform(residues, remainders.begin(),
                           [&](u64 residue) { return residue % prime; });
    std::vector<u64> longer;
    longer.reserve(residues.size() * (prime - count_ones(roots)));
    for (u64 turn = 0; turn < modulus * prime; turn += modulus) {
      const u64 ruled_out = roots >> turn % prime | roots << (prime - turn % prime);
      for (std::size_t i = 0; i < residues.size(); ++i) {
        if ((ruled_out >> remainders[i] & 1) == 0) longer.push_back(turn + residues[i]);
      }
    }
    residues = std::move(longer);
    modulus *= prime;
  }
}

SieveTables::SieveTables(Members distinct_members, const Plan& plan)
    : members(std::move(distinct_members)),
      wheel(members, plan.wheel_limit),
      small_roots(group_small_roots(members, plan, wheel.modulus)) {}

}  // namespace warpsieve::patterns
