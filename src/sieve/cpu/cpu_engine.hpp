#pragma once

#include "sieve/cpu/planner.hpp"
#include "sieve/cpu/vector_path.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::cpu {

/// The instruction set and the sizes that the CPU's loops use. By default, this machine's best.
struct Settings {
  VectorPath path = available_paths().front();
  Tuning tuning = tuning_for_this_machine();
};

Engine make_engine(u32 threads, std::optional<u64> memory_cap = {});
Engine make_engine(u32 threads, std::optional<u64> memory_cap, const Settings& settings);

/// About how long that many threads would take to sieve the range.
double sieving_seconds(Range range, Need need, u32 threads, std::optional<u64> memory_cap = {});

}  // namespace warpsieve::cpu
