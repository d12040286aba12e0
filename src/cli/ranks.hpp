// Running as one of the ranks that mpirun or srun has launched.
#pragma once

#include "schedule/cluster.hpp"

namespace warpsieve::cli {

/// Loads MPI if a launcher has started several ranks, and only then.
void join_other_ranks();

/// Null for a process on its own.
Cluster* cluster();

/// Whether this is a rank other than 0, and so prints and writes nothing. Safe in a
/// signal handler.
bool is_follower();

}  // namespace warpsieve::cli
