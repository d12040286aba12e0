// The part of a rank that does not lead.
#pragma once

#include "schedule/cluster.hpp"
#include "schedule/worker.hpp"

namespace warpsieve {

/// Works for the cluster's leader, and then throws Dismissed.
[[noreturn]] void follow(Cluster& cluster, Engine& engine, Range job, const Task& task,
                         const Steps& steps);

/// Tells the leader why this rank cannot go on.
void report_failure(Cluster& cluster, const Failure& failure);

}  // namespace warpsieve
