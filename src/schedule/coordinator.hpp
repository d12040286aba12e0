// Several workers on one phase: threads of this process, and other ranks.
#pragma once

#include "schedule/cluster.hpp"
#include "schedule/worker.hpp"

namespace warpsieve {

struct ProgressHooks {
  /// Called with the indices that were just merged.
  ProgressCallback advance;
  /// Called every twentieth of a second in between, so that the job can be cancelled at once.
  std::function<void()> tick;
};

/// Gives each engine a thread, and assigns units to them and to the cluster's other ranks until the
/// queue is complete. Results are merged on the calling thread, and the total goes to every rank.
///
/// A rank that stops answering does not stall the job: its overdue unit goes to an idle worker.
void coordinate(std::span<const Engine* const> engines, Cluster* cluster,
                const Assignment& assignment, WorkQueue& queue, const ProgressHooks& progress = {});

/// On another rank, works for rank 0 until that sends the phase's total.
void follow(Cluster& cluster, const Engine& engine, const Assignment& assignment);

/// Tells rank 0 why this rank cannot go on.
void report_failure(Cluster& cluster, const Failure& failure);

}  // namespace warpsieve
