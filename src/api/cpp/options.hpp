// What the public options mean to a Solver.
#pragma once

#include "api/engine_pool.hpp"
#include "api/request.hpp"
#include "warpsieve/warpsieve.hpp"

namespace warpsieve {

/// Throws RequestError if an option makes no sense.
SolverOptions solver_options(const SieveOptions& options);

/// The request refers to the options' callback, so it may not outlive them. A race reads
/// `from_zero` itself, and any other call refuses it here.
Request request_for(Natural start, Natural stop, const CallOptions& options, bool is_race = false);

}  // namespace warpsieve
