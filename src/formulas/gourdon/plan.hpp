// What follows from x, y and z. It is the same for every engine.
#pragma once

#include <vector>

#include "formulas/gourdon/math/hard_leaves.hpp"
#include "math/range.hpp"

namespace warpsieve::gourdon {

/// With weights, the easy leaves come without π(y), and P2 is as add_p2_prime() has it. Neither
/// counts 2, 3 and 5.
enum class Term {
  kEasy,   // the easy leaves, with the first tile. Its one stage counts the primes
  kTiles,  // the other tiles. Its one stage has the slabs of primes beyond the first
  kHard,   // the hard leaves, and the ordinary ones
  kP2,     // Σ π(x/p), less the primes before the phase's start. Its weight is the number of p
};

/// The primes up to `last_prime` have a stage each in a slab's sieve of the hard leaves. The rest
/// lie above the cube root of any place where they matter, so π up to `last_cofactor` says what
/// they cross off.
struct Stages {
  Stages(const Parameters& parameters, Slab slab);

  u64 last_prime = 0;
  u64 last_cofactor = 0;
};

/// How many easy slabs have primes that are looked up.
u64 count_run_slabs(const Parameters& parameters);

/// Each phase but the tiles sieves places v. Its index i stands for the place i + 1, and its units
/// are whole words of PrimeBits, so a unit is an interval (low, high] between two multiples of 240.
struct Plan {
  /// For all m as one slab. Throws std::logic_error unless are_valid().
  explicit Plan(const Parameters& chosen);

  /// For the leaves of some m. This plan is for all.
  Plan for_slab(Slab own) const;

  Parameters parameters;
  u64 root;
  u64 cube_root;
  Slab slab;

  Range easy_indices;
  Range hard_indices;
  Range p2_indices;

  Range indices_of(Term term) const;

  /// The slabs of a tile's runs and bounds.
  std::pair<Slab, Slab> tile_at(u64 index) const;

  /// From 23 up to x^(1/4) or the last that has leaves in the slab, and on to a whole batch of 32.
  std::vector<u32> sieving_primes;

  /// The first so many of them have a stage each. The rest count from the stage with this number.
  u32 last_stage = 0;

  /// What the rest cross off takes π up to here.
  u64 last_cofactor = 0;

  /// How many stages the leaves above `low` may need.
  u32 stages_above(u64 low) const { return std::min(primes_above(low), last_stage + 1); }

  /// How many sieving primes may have leaves above `low`.
  u32 primes_above(u64 low) const;

  /// How many of the first have no leaves up to `high`, as their m would lie beyond the slab.
  u32 primes_without_leaves(u64 high) const;

  /// How many an interval must go through, for its own leaves and for the stages of later ones.
  u32 primes_within(u64 low, u64 high) const;

  /// The primes that may have easy leaves in an interval lie in (start, stop].
  Range easy_primes_within(const Interval& interval) const;

  /// The primes of P2 whose places lie in an interval, if there can be any.
  std::optional<Range> p2_primes_within(const Interval& interval) const;

  /// The furthest end of an interval from `low` whose primes of P2 lie within `width` numbers.
  /// `width` is at least 480.
  u64 p2_reach(u64 low, u64 width) const;

  /// Narrows a segment of P2, so that a prime times the width, with a lead-in, stays below 2^64.
  u32 p2_width(u32 wanted) const { return std::min<u64>(wanted, kMaxU64 / 2 / root); }

  std::vector<HardPrime> hard_primes(const ListFloors& floors) const;
  std::vector<TablePrime> table_primes(u64 limit) const;

 private:
  void set_slab(Slab own);
  u32 primes_up_to(u64 limit) const;

  u64 last_prime_;
  u64 least_easy_prime_;
};

/// It is at least x^(1/3), and keeps the places below 2^60.
u64 least_y(u128 x);

bool are_valid(const Parameters& parameters);

/// The words that a CoprimeTable reads.
std::vector<RankWord> make_coprime_ranks();

}  // namespace warpsieve::gourdon
