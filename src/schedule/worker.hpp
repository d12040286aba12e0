// A worker's side of a phase: it sizes its units, processes them, and has some of them checked.
#pragma once

#include "schedule/work_queue.hpp"

namespace warpsieve {

/// What every worker of a phase is given.
struct Assignment {
  const PackedPhase& phase;
  u64 number;  // of the phase within its job
  const SpotCheckPolicy& spot_checks;
  CheckLog& checks;
};

/// A worker's connection to its coordinator.
struct Link {
  std::function<void(Report)> send;
  std::function<Order()> receive;
  /// Called often during a unit. It may throw to end the work.
  std::function<void()> tick;
};

/// Processes the units that come through the link, and returns the first order that is not a unit.
Order serve(const Link& link, const Engine& engine, const Assignment& assignment);

/// Empties the queue on the calling thread. Output goes to its sink at once, and is not copied.
void work_alone(const Engine& engine, const Assignment& assignment, WorkQueue& queue,
                const ProgressCallback& progress);

}  // namespace warpsieve
