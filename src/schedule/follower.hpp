// What the ranks other than 0 do during a phase.
#pragma once

#include "schedule/cluster.hpp"
#include "schedule/worker.hpp"

namespace warpsieve {

/// Works for rank 0 until that sends the phase's total.
void follow(Cluster& cluster, const Engine& engine, const Assignment& assignment);

/// Tells rank 0 why this rank cannot go on.
void report_failure(Cluster& cluster, const Failure& failure);

}  // namespace warpsieve
