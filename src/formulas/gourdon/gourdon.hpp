// π(x) without sieving up to x. The formula is in math/formula.hpp.
#pragma once

#include "formulas/gourdon/tuning.hpp"
#include "formulas/gourdon/workers.hpp"
#include "schedule/phase.hpp"

namespace warpsieve::gourdon {

/// Any valid parameters give the same result. Throws WrongResult if that is plainly false.
u128 prime_pi(const Scheduler& scheduler, const Parameters& parameters, const Tuning& tuning = {});

/// One of its three phases, which refers to the parts of `work`.
Phase<LeafSum> phase_for(const TermWork& work);

}  // namespace warpsieve::gourdon
