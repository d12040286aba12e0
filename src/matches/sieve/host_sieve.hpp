// The segments of the pattern sieve on the CPU.
#pragma once

#include "matches/sieve/wheel_sieve.hpp"
#include "sieve/cpu/large_primes.hpp"

namespace warpsieve::patterns {

/// Crosses off the roots of all primes that a plan names.
///
/// Those of the listed primes are marked in a bitmap, for the plan's `sweep_width` of indices from
/// the start of a chunk. It is kept for the chunks that follow, so these can be far narrower.
class HostSieve {
 public:
  /// The tables must outlive it.
  HostSieve(const Engine& engine, const SieveTables& tables, const Plan& plan);

  u32 threads() const { return static_cast<u32>(segments_.size()); }

  using Use = std::function<void(const cpu::Segment& segment, u64 number, u32 thread)>;

  /// Calls `use` with each segment of the batch and its number in the grid, on any thread.
  void sieve(const Batch& batch, const Use& use);

 private:
  void make_roots(u32 threads);
  void mark_listed_roots(u64 first_index);
  u64 listed_bit_of(u64 index, u64 wheel_class) const;

  const SieveTables& tables_;
  Plan plan_;
  std::vector<cpu::PatternTable> small_tables_;
  std::vector<SievingPrime> primes_;    // from the tables' limit to the depth
  std::vector<u32> phases_;             // of each prime, for each member
  std::vector<cpu::Segment> segments_;  // one for each thread

  u64 step_ = 1;        // all indices on the wheel are equal modulo this
  u64 plane_bits_ = 0;  // the bitmap has a plane for each class, with a bit for each turn
  std::optional<cpu::LargePrimes> large_primes_;
  std::optional<Range> listed_;  // the indices in their bitmap
};

}  // namespace warpsieve::patterns
