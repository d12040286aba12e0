// Several workers on one job: threads of this process, and other ranks.
#pragma once

#include "schedule/work_queue.hpp"
#include "schedule/worker.hpp"

namespace warpsieve {

/// Gives each engine a thread, and deals shares to them and to the cluster's other ranks until the
/// ledger is complete. Results are merged on the calling thread.
void lead(std::span<Engine* const> engines, Cluster* cluster, const Job& job, const Task& task,
          const Steps& steps, Ledger& ledger);

}  // namespace warpsieve
