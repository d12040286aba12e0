// Running as one of the ranks that mpirun or srun has launched.
#pragma once

#include <string>

#include "schedule/cluster.hpp"

namespace warpsieve::cli {

/// Loads MPI if a launcher has started several ranks, and only then. It may start the program
/// again, with these arguments.
void join_other_ranks(const std::vector<std::string>& arguments);

/// Null for a process on its own.
Cluster* cluster();

/// Whether this is a rank other than 0, and so prints and writes nothing. Safe in a
/// signal handler.
bool is_follower();

}  // namespace warpsieve::cli
