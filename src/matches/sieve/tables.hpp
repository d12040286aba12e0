// What the pattern sieve works out once for a plan, for either processor.
#pragma once

#include "matches/sieve/planner.hpp"
#include "math/patterns/roots.hpp"

namespace warpsieve::patterns {

/// The residues of the index at which no prime of the wheel divides a member.
struct PatternWheel {
  PatternWheel(const Members& members, u32 largest_prime);

  u64 modulus = 1;
  std::vector<u64> residues{0};
};

/// The roots of a few small primes, which repeat with their product.
struct SmallRoots {
  u32 period = 1;
  std::vector<Multiples> multiples;
};

struct SieveTables {
  SieveTables(Members distinct_members, const Plan& plan);

  Members members;
  PatternWheel wheel;
  std::vector<SmallRoots> small_roots;
};

}  // namespace warpsieve::patterns
