#pragma once

#include "formulas/gourdon/workers.hpp"

namespace warpsieve::gourdon {

/// Sums the leaves of the places (low, high]. Each thread has its own.
using Task = std::function<LeafSum(u64 low, u64 high)>;

/// A worker that cuts each unit into tasks, which the engine's threads take in order. The end of a
/// task that starts at `low` is at most `limit(low)`, if that is given.
Worker<LeafSum> task_worker(const TermWork& work, u32 threads, std::function<Task()> make_task,
                            std::function<u64(u64 low)> limit = {});

Worker<LeafSum> start_easy_on_cpu(const TermWork& work, const Engine& engine);
Worker<LeafSum> start_hard_on_cpu(const TermWork& work, const Engine& engine);
Worker<LeafSum> start_p2_on_cpu(const TermWork& work, const Engine& engine);

/// As many threads as have enough of this phase to do.
u32 useful_threads(const TermWork& work, const Engine& engine);

}  // namespace warpsieve::gourdon
