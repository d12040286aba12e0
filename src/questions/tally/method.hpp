// Choosing between the sieve and Gourdon's formula.
#pragma once

#include "schedule/scheduler.hpp"
#include "warpsieve/method.hpp"

namespace warpsieve {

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

 private:
  Need need() const { return places > 1 ? Need::kBits : Need::kCount; }
};

/// The method for all workers and all runs of a job, which has been named. kAuto keeps to the sieve
/// if the checkpoint has the phase `sieve_phase`.
Method choose_method(const Scheduler& scheduler, const CountingJob& job, Method asked,
                     const std::string& sieve_phase = "");

}  // namespace warpsieve
