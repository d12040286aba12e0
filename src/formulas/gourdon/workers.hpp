// Each phase has a worker for the CPU and one for a GPU. Both give the same LeafSum for a unit.
#pragma once

#include "formulas/gourdon/estimates.hpp"
#include "formulas/gourdon/leaf_sum.hpp"
#include "formulas/gourdon/tuning.hpp"
#include "schedule/phase_spec.hpp"

namespace warpsieve::gourdon {

enum class Term {
  kEasy,  // the easy leaves, and a. Its one stage counts the primes
  kHard,  // the hard leaves, and the ordinary ones
  kP2,    // Σ π(x/p), less the primes before the phase's start. Its weight is the number of p
};

/// What a worker is started with. It outlives the worker.
struct TermWork {
  Term term;
  const Plan& plan;
  const WorkProfile& profile;
  const Tuning& tuning;
  u32 workers = 1;  // whose spot checks may all need the host's memory at once
};

Worker<LeafSum> start_on_cpu(const TermWork& work, const Engine& engine);
Worker<LeafSum> start_on_gpu(const TermWork& work, gpu::Context& context);

/// The memory that an engine needs for the most demanding phase, with so many lists of composites.
u64 cpu_bytes(const Parameters& parameters, u32 composite_lists, u32 threads);
u64 gpu_bytes(const Parameters& parameters, u32 composite_lists);

/// The most that a job may take on a GPU. Throws MachineError if that is less than `least`.
u64 usable_gpu_bytes(const gpu::Context& context, u64 least);

}  // namespace warpsieve::gourdon
