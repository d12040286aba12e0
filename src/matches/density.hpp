// How many indices survive a sieve, by Mertens' theorem, and how many match, by the conjecture of
// Hardy and Littlewood. These are estimates for planning, and no result rests on them.
#pragma once

#include "matches/indexing.hpp"

namespace warpsieve::patterns {

/// The distinct indices below a prime at which it divides a member, in order.
std::vector<u32> roots_modulo(u32 prime, const Members& members);

class Density {
 public:
  explicit Density(const Members& members);

  struct SmallPrime {
    u32 prime;
    u32 roots;
  };
  /// The primes up to 256 that have a root.
  const std::vector<SmallPrime>& small_primes() const { return small_primes_; }

  /// The share of the indices at which no prime up to `depth` divides a member.
  double surviving(double depth) const;

  /// The share of the indices near this one that match.
  double matching_at(u64 index) const;

  double matches_in(Range indices) const;

 private:
  Members members_;
  std::vector<SmallPrime> small_primes_;
  double surviving_small_primes_ = 1;
};

}  // namespace warpsieve::patterns
