#pragma once

#include <vector>

#include "questions/gaps/gap_walk.hpp"
#include "sieve/cpu/cpu_sieve.hpp"

namespace warpsieve::gaps {

/// The intervals without a prime of the planes that could hold a gap, for the gaps that start in
/// some of the planes' words. The frame's least gap is more than a turn of the wheel.
std::vector<Interval> long_intervals(const cpu::Planes& planes, Range words,
                                     const WalkFrame& frame);

}  // namespace warpsieve::gaps
