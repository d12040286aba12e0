#pragma once

#include "schedule/scheduler.hpp"

namespace warpsieve {

/// Gives a line for each number, as GNU factor prints it. The text comes in whole lines.
void write_factors(const Crew& crew, const Job& job, const TextSink& sink);

/// What a number costs one CPU thread. High ones are slow to split in a narrow range, and pay for
/// many primes in a wide one.
constexpr double nanoseconds_to_factor(Range range) {
  return range.stop < u64{1} << 52 ? 200 : 5000;
}

}  // namespace warpsieve
