// Chooses the wheel, the depth, and so whether tests finish the sieve, by estimated cost.
#pragma once

#include "matches/sieve/index_sieve.hpp"
#include "matches/sieve/tuning.hpp"
#include "sieve/cpu/tuning.hpp"

namespace warpsieve::patterns {

/// What a plan must know of an engine.
struct Machine {
  u32 workers = 1;  // threads or multiprocessors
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
  u64 usable_bytes = kMaxU64;
  /// Only a CPU has this. It marks the listed roots in a bitmap.
  std::optional<cpu::Tuning> cpu_tuning;

  /// The most segments of a chunk whose roots are listed, or 0 for an engine that lists none.
  u32 listed_segments = 0;
  /// Of one worker, beside that of an H100. The costs allow for it already.
  double speed = 1;
  /// A second route takes any wheel but the one that this machine would.
  std::shared_ptr<const Machine> first_route;

  /// In multiprocessors of an H100, or in threads.
  double strength() const { return workers * speed; }
};

Machine cpu_machine(const Engine& engine);
Machine gpu_machine(const Engine& engine);

/// A GPU's sweeps. Its far primes are those beyond `stored_depth`, and it has none if that is 0.
struct FarPlan {
  /// A sweep is listed with one part in so many more.
  static constexpr u64 kMarginParts = 64;

  u32 stored_depth = 0;
  u64 least_width = 0;  // fewer indices are quicker to test
  u64 root_bytes = 0;
  u64 sieve_bytes = 0;  // for making the primes
};

struct Plan {
  /// The wheel has the primes up to here that have a root, and tables have those up to the next.
  u32 wheel_limit = 2;
  u32 table_limit = 2;
  /// Each segment visits the primes up to the depth. Those from there up to the listed depth, if
  /// there is one, have their roots listed for a whole chunk, in `hit_bytes`.
  u32 depth = kLeastDepth;
  u64 listed_depth = 0;
  u64 hit_bytes = 0;
  /// The primes that are never stored are made afresh for each sweep of so many indices, which are
  /// whole chunks. It is 0 if there are none.
  u64 sweep_width = 0;
  FarPlan far;
  /// Small primes share a table while their product stays within this.
  u32 longest_period = 1;

  u32 workers = 1;
  u32 longest_segment = 0;
  u64 chunk_width = 1;
  u64 batch_segments = 1;
  u64 batch_survivors = 0;  // as expected
  u64 chunk_matches = 0;    // as expected, if they are kept

  double seconds = 0;
  double seconds_between_bookmarks = 0.5;

  u64 deepest() const { return std::max<u64>(depth, listed_depth); }
  u64 stored_depth() const { return far.stored_depth != 0 ? far.stored_depth : deepest(); }

  /// The fewest indices that it takes at full speed.
  u64 efficient_width() const { return std::max(chunk_width, sweep_width); }

  /// A smaller member could be a sieving prime. A GPU takes in a few beyond the depth.
  u64 least_member() const { return u64{2} * deepest() + 1; }
};

/// The device memory for making and keeping the primes up to a limit.
u64 prime_store_bytes(u64 limit);

/// For distinct members of an admissible pattern. Throws MachineError if no plan fits the memory.
Plan plan_sieve(const Members& members, Range indices, Usage usage, const Machine& machine,
                u64 most_depth = kMaxU64);

}  // namespace warpsieve::patterns
