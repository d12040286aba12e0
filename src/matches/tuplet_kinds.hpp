// Counts several kinds of tuplet in one pass, which pays where sieving takes far longer than
// folding.
#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

/// Whether a CPU engine is quicker with one pass than with a count for each k, which is at most 6.
bool prefers_one_pass(const Engine& cpu, Range range, std::span<const u32> kinds);

std::vector<u64> count_in_one_pass(const Scheduler& scheduler, Range range,
                                   std::span<const u32> kinds);

}  // namespace warpsieve
