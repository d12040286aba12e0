// Counts of all primes by Gourdon's formula, and the choice between that and the sieve.
#pragma once

#include "questions/tally/tally.hpp"

namespace warpsieve {

/// π(x), for x up to 1e27.
u128 prime_pi(const Scheduler& scheduler, u128 x);

/// The formula's parameter y is this share of the best.
u128 prime_pi_with(const Scheduler& scheduler, u128 x, double share_of_y);

using Pi = u128 (*)(const Scheduler&, u128 x);

/// π(stop) - π(start - 1).
u128 count_by_formula(const Scheduler& scheduler, WideRange range, Pi pi = prime_pi);

/// Gives the count from `first` up to each x of the tally's rows that is not below it. Returns the
/// sum of the digests of those rows. Without a sink, a checkpoint keeps that sum instead.
u64 count_rows_by_formula(const Scheduler& scheduler, const Tally& tally, u128 first, Pi pi,
                          const PairSink& row);

/// The primes from the start of a range up to so many evenly spread places in it.
struct CountingJob {
  WideRange range;
  double places = 1;
  /// Whether the range follows one that the same checkpoint has finished.
  bool continues = false;

  /// The method that is left whatever the machine, or else kAuto. Throws RequestError if the range
  /// is beyond the one that is asked for.
  Method settled_method(Method asked) const;

  /// About how long a method takes on so many CPU threads. For kAuto, the quicker one.
  double cpu_seconds(Method method, u32 threads) const;

  /// The method that should end first on an engine, of those that fit its memory.
  Method quickest_method(const Engine& engine) const;

  /// Throws MachineError if an engine lacks the memory.
  void require_room(Method method, const Engine& engine) const;

  /// The method for all workers and all runs of the job, which has been named.
  Method agreed_method(const Scheduler& scheduler, Method asked) const;

 private:
  Need need() const { return places > 1 ? Need::kBits : Need::kCount; }
};

}  // namespace warpsieve
