// Prime races: which of two residue classes has more primes, counted from a range's start.
#pragma once

#include <vector>

#include "matches/pairs.hpp"
#include "schedule/scheduler.hpp"

namespace warpsieve {

struct Race {
  /// Throws RequestError unless these are two classes of a modulus up to kLargestModulus.
  Race(u64 given_modulus, u64 first_residue, u64 second_residue);

  /// What a prime adds to the first class's lead.
  int step_for(u64 prime) const {
    return prime % modulus == first ? 1 : prime % modulus == second ? -1 : 0;
  }

  u32 modulus;
  u32 first;
  u32 second;
};

/// The first class's count up to x, less the second's.
struct Lead {
  u64 x = 0;
  i64 lead = 0;

  void serialize(auto& archive) { archive(x, lead); }
};

/// Calls `change(prime, residue)` for each prime at which a class goes strictly ahead, having not
/// been the last to lead. Returns the lead at about a thousand places, the last of them the stop.
std::vector<Lead> run_race(const Scheduler& scheduler, Range range, const Race& race,
                           const PairSink& change);

}  // namespace warpsieve
