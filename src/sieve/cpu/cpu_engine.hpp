#pragma once

#include <optional>
#include <vector>

#include "sieve/cpu/large_primes.hpp"
#include "sieve/cpu/planner.hpp"
#include "sieve/engine.hpp"

namespace warpsieve::cpu {

/// A bit-packed wheel sieve for the host. Like the GPU's, each segment is one progression.
class CpuEngine final : public Engine {
 public:
  CpuEngine(u32 threads, std::optional<u64> memory_cap, const VectorPath& path,
            const Tuning& tuning)
      : Engine(threads), memory_cap_(memory_cap), path_(path), tuning_(tuning) {}

  std::string name() const override { return "cpu"; }
  std::string kernel() const override { return std::string(path_.name); }
  void prepare(Range job, Need need) override;
  Range next_chunk(Range remaining) const override;
  Pending<u64> count(Range chunk) override;
  Pending<void> bits(Range chunk, BitSink sink) override;
  bool sieves_constellations(Range job) const override;
  Pending<u64> count_constellations(Range chunk, std::span<const u32> offsets) override;

  const JobPlan& plan() const { return plan_; }

 private:
  std::vector<u32> primes_up_to(u32 limit);
  TierLimits tier_limits(u32 limit, double width) const;
  template <class Use>
  void sieve(const SegmentGrid& grid, Use use);
  u64 sieve_and_count(Range chunk);
  u64 sieve_constellations(Range chunk, std::span<const u32> offsets);
  void sieve_to_bits(Range chunk, const BitSink& sink);

  std::optional<u64> memory_cap_;
  VectorPath path_;
  Tuning tuning_;

  JobPlan plan_;
  WheelPrimes primes_;
  std::vector<Segment> segments_;
  std::optional<LargePrimes> large_primes_;
  Pages planes_;  // if bits are needed and there is no bitmap to keep them in
  Pages piece_;
};

}  // namespace warpsieve::cpu
