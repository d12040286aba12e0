// Choosing y and z, and foreseeing the time that they lead to.
#pragma once

#include "formulas/gourdon/math/formula.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::gourdon {

/// The quickest that fit the engine's memory, with y at most `share` of its best value. Throws
/// MachineError, with the memory that is needed, if none fit. x is from kLeastX to kMostX.
Parameters choose_parameters(u128 x, const Engine& engine, double share = 1);

/// About how long π(x) takes, on so many CPU threads or on an H100.
double cpu_seconds(u128 x, u32 threads);
double gpu_seconds(u128 x);

}  // namespace warpsieve::gourdon
