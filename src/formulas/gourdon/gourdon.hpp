// π(x) without sieving up to x. The formula is in math/formula.hpp.
#pragma once

#include "formulas/gourdon/math/formula.hpp"
#include "formulas/gourdon/tuning.hpp"
#include "formulas/gourdon/workers.hpp"
#include "schedule/phase.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::gourdon {

/// Any valid parameters give the same result. Throws WrongResult if that is plainly false.
u128 prime_pi(const Scheduler& scheduler, const Parameters& parameters, const Tuning& tuning = {});

/// One of its three phases, which refers to the parts of `work`.
Phase<LeafSum> phase_for(const TermWork& work);

/// The quickest that fit the engine's memory, with y at most `share` of its best value. Throws
/// MachineError, with the memory that is needed, if none fit. x is from kLeastX to kMostX.
Parameters choose_parameters(u128 x, const Engine& engine, double share = 1);

/// About how long π(x) takes, on so many CPU threads or on an H100.
double cpu_seconds(u128 x, u32 threads);
double gpu_seconds(u128 x);

}  // namespace warpsieve::gourdon
