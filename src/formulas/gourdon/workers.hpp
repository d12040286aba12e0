// Each phase has a worker for the CPU and one for a GPU. Both give the same sum for a unit: a
// LeafSum for the plain count, and a WeightedSum for any other weight.
#pragma once

#include "formulas/gourdon/estimates.hpp"
#include "formulas/gourdon/leaf_sum.hpp"
#include "formulas/gourdon/shared_lists.hpp"
#include "formulas/gourdon/tuning.hpp"
#include "formulas/gourdon/weighted_sum.hpp"
#include "schedule/phase_spec.hpp"

namespace warpsieve::gourdon {

/// What a worker is started with. It outlives the worker.
struct TermWork {
  Term term;
  const Plan& plan;
  const WorkProfile& profile;
  const Tuning& tuning;
  u32 workers = 1;                       // whose spot checks may all need the host's memory at once
  const WeightPlan* weighted = nullptr;  // null for the plain count
  SharedLists* shared = nullptr;

  Weight weight() const { return weighted != nullptr ? weighted->weight : Weight{}; }

  void append(LeafSum& total, const LeafSum& next) const { total.append(next); }
  void append(WeightedSum& total, const WeightedSum& next) const { total.append(next, *weighted); }

  /// A slab's lists with these floors. `device` is null for the host.
  template <class Lists>
  std::shared_ptr<const Lists> lists(const gpu::Context* device, Slab slab,
                                     const ListFloors& floors, const auto&... arguments) const {
    const auto make = [&] { return std::make_shared<Lists>(plan, slab, floors, arguments...); };
    if (shared == nullptr || slab.width() < plan.parameters.y) return make();
    return std::static_pointer_cast<Lists>(shared->find(device, floors, make));
  }

  /// The slab of the easy leaves' runs, and one with the primes up to the cube root.
  Slab run_slab() const { return {plan.slab.after, std::min(plan.slab.last, plan.parameters.y)}; }
  Slab cube_root_slab() const { return {0, std::max<u64>(plan.cube_root, 19)}; }
};

template <class Sum>
Worker<Sum> start_on_cpu(const TermWork& work, const Engine& engine);
template <>
Worker<LeafSum> start_on_cpu(const TermWork& work, const Engine& engine);
template <>
Worker<WeightedSum> start_on_cpu(const TermWork& work, const Engine& engine);

template <class Sum>
Worker<Sum> start_on_gpu(const TermWork& work, gpu::Context& context);

/// The least memory for the hard leaves, and for any other phase.
struct MemoryNeeds {
  u64 hard;
  u64 rest;

  u64 most() const { return std::max(hard, rest); }
};

MemoryNeeds cpu_needs(const Parameters& parameters, const Weight& weight, u32 composite_lists,
                      u32 threads);
MemoryNeeds gpu_needs(const Parameters& parameters, const Weight& weight, u32 composite_lists);

/// What the hard leaves need beyond that, to keep a whole GPU at work. They get no more than
/// one part in so many of its memory before the lists have theirs.
inline constexpr u64 kMostShareOfTasks = 3;
u64 gpu_task_bytes(const Parameters& parameters, const Weight& weight, const gpu::Context& context);

/// The most that a job may take on a GPU. Throws MachineError if that is less than `least`.
u64 usable_gpu_bytes(const gpu::Context& context, u64 least);

}  // namespace warpsieve::gourdon
