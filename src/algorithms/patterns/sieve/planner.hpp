// Chooses the wheel, the depth, and so whether tests finish the sieve, by estimated cost.
#pragma once

#include "algorithms/patterns/sieve/index_sieve.hpp"
#include "algorithms/patterns/sieve/tuning.hpp"

namespace warpsieve::patterns {

/// What a plan must know of an engine.
struct Machine {
  u32 workers = 1;  // threads or multiprocessors
  u32 host_threads = 1;
  u32 longest_segment = 0;
  u32 dense_limit = 0;
  Costs costs{};
  double batch_seconds = 0;

  /// A table costs the same for any number of members, so it pays for primes up to this many times
  /// that number, until the tables outgrow their cache.
  u32 table_limit_per_member = 0;
  u32 most_table_limit = 0;
  u32 longest_period = 0;

  u64 least_bytes = 0;  // for the segments
  std::optional<u64> memory_cap;
};

Machine cpu_machine(const Engine& engine);
Machine gpu_machine(const Engine& engine);

struct Plan {
  /// The wheel has the primes up to here that have a root, and tables have those up to the next.
  u32 wheel_limit = 2;
  u32 table_limit = 2;
  u32 depth = kLeastDepth;
  /// Small primes share a table while their product stays within this.
  u32 longest_period = 1;

  u32 workers = 1;
  u32 longest_segment = 0;
  u64 chunk_width = 1;
  u64 batch_segments = 1;
  u64 batch_survivors = 0;  // as expected

  double seconds = 0;
};

/// For distinct members of an admissible pattern. Throws MachineError if no plan fits the memory.
Plan plan_sieve(const Members& members, Range indices, Usage usage, const Machine& machine,
                u32 most_depth = kMostDepth);

}  // namespace warpsieve::patterns
