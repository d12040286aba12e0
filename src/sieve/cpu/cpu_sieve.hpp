#pragma once

#include "sieve/cpu/large_primes.hpp"
#include "sieve/cpu/workspace.hpp"

namespace warpsieve::cpu {

/// A bit-packed wheel sieve for the host. Like the GPU's, each segment is one progression.
class CpuSieve final : public PreparedSieve {
 public:
  /// No other sieve may use the workspace meanwhile.
  CpuSieve(Range range, const JobPlan& plan, std::shared_ptr<Workspace> workspace);

  Range next_chunk(Range remaining) const override;
  Pending<u64> count(Range chunk) override;
  Pending<void> bits(Range chunk, BitSink sink) override;

 private:
  template <class Use>
  void sieve(const SegmentGrid& grid, Use use);
  u64 sieve_and_count(Range chunk);
  void sieve_to_bits(Range chunk, const BitSink& sink);

  std::shared_ptr<Workspace> workspace_;
  JobPlan plan_;
  const WheelPrimes* primes_ = nullptr;
  std::span<Segment> segments_;
  std::optional<LargePrimes> large_primes_;
  u64* planes_ = nullptr;  // if bits are needed. They replace the marks of the large primes
  u64* piece_ = nullptr;
};

}  // namespace warpsieve::cpu
