// π(x), and sums over the primes up to x, without sieving up to x. The formula is in
// math/formula.hpp, and its weights are in math/weight.hpp.
#pragma once

#include "formulas/gourdon/math/formula.hpp"
#include "formulas/gourdon/tuning.hpp"
#include "formulas/gourdon/workers.hpp"
#include "schedule/phase.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::gourdon {

/// Whether the formula takes a weight: a power up to 2, and a modulus with up to 100 classes.
bool has_formula(const Weight& weight);

/// The last x for a weight. Twice the sum of squares passes 2^256 soon after 1e26.
constexpr u128 most_x(const Weight& weight) {
  return weight.reduced() == Weight{} ? kMostX : kMostWeightedX / (weight.power == 2 ? 10 : 1);
}

/// Such as "pi(1000)". Checkpoints store this, so it must never change.
std::string name_of(u128 x, const Weight& weight);

WideSum power_of(u64 prime, const Weight& weight);

/// Any valid parameters give the same result. Throws WrongResult if that is plainly false.
u128 prime_pi(const Scheduler& scheduler, const Parameters& parameters, const Tuning& tuning = {},
              SharedLists* shared = nullptr);

/// Σ p^k over the primes up to x, for each residue of the weight's modulus. Throws as prime_pi().
std::vector<WideSum> weighted_pi(const Scheduler& scheduler, const Parameters& parameters,
                                 const Weight& weight, const Tuning& tuning = {},
                                 SharedLists* shared = nullptr);

/// Whether weighted_pi() takes them.
bool are_valid(const Parameters& parameters, const Weight& weight);

/// The terms of the phases in order, each with its slab.
std::vector<std::pair<Term, Slab>> list_phases(const Parameters& parameters);

/// One phase, which refers to the parts of `work`.
template <class Sum = LeafSum>
Phase<Sum> phase_for(const TermWork& work);

/// The quickest that fit the engine's memory, with y at most `share` of its best value. Throws
/// MachineError, with the memory that is needed, if none fit. x is from kLeastX to most_x().
Parameters choose_parameters(u128 x, const Engine& engine, const Weight& asked = {},
                             double share = 1);

/// Whether an engine has the room to keep the lists of these parameters in SharedLists.
bool can_share_lists(const Parameters& parameters, const Engine& engine, const Weight& weight);

/// About how long one x takes, on so many CPU threads or on an H100.
double cpu_seconds(u128 x, u32 threads, const Weight& weight = {});
double gpu_seconds(u128 x, const Weight& weight = {});

}  // namespace warpsieve::gourdon
