#include "algorithms/patterns/sieve/tables.hpp"

#include <numeric>

#include "algorithms/patterns/density.hpp"
#include "math/seed_primes.hpp"
#include "platform/threads.hpp"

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

// A member that the prime never divides repeats the phase of one that it does.
void write_phases(const SievingPrime& prime, const Members& members, std::span<u32> phases) {
  const u32 value = prime.value();
  u64 stride = 1;
  u64 inverse = 1;
  auto next = phases.begin();
  for (const Member member : members) {
    if (member.stride != stride) {
      stride = member.stride;
      inverse = modular_inverse(stride % value, value);
    }
    if (inverse != 0)
      *next++ = prime.phase(inverse == 1 ? member.first : member.first % value * inverse);
  }
  std::fill(next, phases.end(), phases.front());
}

}  // namespace

PatternWheel::PatternWheel(const Members& members, u32 largest_prime) {
  for (const u32 prime : seed_primes({0, largest_prime})) {
    u64 roots = 0;
    for (const u32 root : roots_modulo(prime, members)) roots |= u64{1} << root;
    if (roots == 0) continue;

    std::vector<u64> longer;
    longer.reserve(residues.size() * (prime - count_ones(roots)));
    for (u64 turn = 0; turn < modulus * prime; turn += modulus) {
      for (const u64 residue : residues) {
        if ((roots >> (turn + residue) % prime & 1) == 0) longer.push_back(turn + residue);
      }
    }
    residues = std::move(longer);
    modulus *= prime;
  }
}

SieveTables::SieveTables(Members distinct_members, const Plan& plan, u32 threads)
    : members(std::move(distinct_members)),
      wheel(members, plan.wheel_limit),
      small_roots(group_small_roots(members, plan, wheel.modulus)) {
  // A prime that divides every stride has no root.
  u64 common = 0;
  for (const Member member : members) common = std::gcd(common, member.stride);
  std::vector<u32> values = sieve_small_primes(plan.depth);
  std::erase_if(values, [&](u32 prime) {
    return prime <= plan.table_limit || (prime <= common && common % prime == 0);
  });

  primes.resize(values.size());
  phases.resize(values.size() * members.size());
#pragma omp parallel for num_threads(team_size(threads, values.size() > 10'000))
  for (std::size_t i = 0; i < values.size(); ++i) {
    primes[i] = SievingPrime(values[i], wheel.modulus % values[i]);
    write_phases(primes[i], members, std::span(phases).subspan(i * members.size(), members.size()));
  }
}

RootSpan SieveTables::roots_up_to(u32 limit) const {
  return {{primes.begin(), std::ranges::upper_bound(primes, limit, {}, &SievingPrime::value)},
          phases.data(),
          static_cast<u32>(members.size())};
}

}  // namespace warpsieve::patterns
