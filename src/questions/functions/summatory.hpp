// The sums of an arithmetic function, by its sieve or by a formula. They are in two's complement.
#pragma once

#include "formulas/mertens/tuning.hpp"
#include "questions/tally/method.hpp"

namespace warpsieve::functions {

struct Summatory {
  Function function;
  /// The range, and the x of any running rows. It has no selection, summand or modulus.
  Tally rows;
  mertens::Tuning tuning;

  /// Checkpoints store this, so it must never change.
  std::string name() const;

  /// The method that is left whatever the machine, or else kAuto. Throws RequestError if the one
  /// that is asked for cannot do the job.
  Method settled_method(Method asked) const;

  /// About how long that method takes on so many CPU threads.
  double cpu_seconds(Method settled, u32 threads) const;
  double seconds(Method settled, const Engine& engine) const;

  /// The way to each row that should end first on an engine, of those that fit its memory. Throws
  /// MachineError if none does.
  std::vector<RowGroup> quickest_groups(Method settled, const Engine& engine) const;

  /// The same for all workers and all runs of the job, which has been named.
  std::vector<RowGroup> agreed_groups(Method settled, const Scheduler& scheduler) const;
};

/// A way to the same sums in which every term is another.
struct Detour {
  double share_of_u = 1;
  u32 skew = 16;
  /// Below 2^64, the formula stops so far below x, or at half of it, and the rest is sieved.
  u64 distance = 0;
  /// It is given the work of each sieved group, to run on an engine of its choice.
  std::function<void(const Scheduler&, const std::function<void(const Scheduler&)>&)> sieve_with;
};

/// Without running rows, there is one row. Under MPI, only rank 0 gets running rows. Those of a
/// detour are not kept in a checkpoint.
void run_summatory(const Scheduler& scheduler, const Summatory& job,
                   const std::vector<RowGroup>& groups, const RowSink& row,
                   const std::optional<Detour>& detour = {});

}  // namespace warpsieve::functions
