#pragma once

#include "sieve/cpu/large_primes.hpp"
#include "sieve/cpu/workspace.hpp"

namespace warpsieve::cpu {

/// The survivors of a grid: a plane for each class, with a bit for each turn of the wheel.
struct Planes {
  SegmentGrid grid;
  std::span<const u16> residues;
  const u64* words;

  u64 plane_words() const { return u64{grid.layers} * grid.length / 64; }
};

/// A bit-packed wheel sieve for the host. Like the GPU's, each segment is one progression.
class CpuSieve final : public PreparedSieve {
 public:
  /// No other sieve may use the workspace meanwhile.
  CpuSieve(Range range, const JobPlan& plan, std::shared_ptr<Workspace> workspace);

  Range next_chunk(Range remaining) const override;
  Pending<u64> count(Range chunk) override;
  Pending<void> bits(Range chunk, BitSink sink) override;

  /// Gives the bits without putting them in order, for a chunk above kSeedLimit. It is all that a
  /// plan for one class serves.
  void planes(Range chunk, const std::function<void(const Planes&)>& sink);

 private:
  template <class Use>
  void sieve(const SegmentGrid& grid, Use use);
  u64 sieve_and_count(Range chunk);
  u64* sieve_to_planes(const SegmentGrid& grid);
  void sieve_to_bits(Range chunk, const BitSink& sink);

  std::shared_ptr<Workspace> workspace_;
  JobPlan plan_;
  const WheelPrimes* primes_ = nullptr;
  std::vector<u16> residues_;  // the classes that are sieved
  std::span<Segment> segments_;
  std::optional<LargePrimes> large_primes_;
  u64* planes_ = nullptr;  // if bits are needed and there is no bitmap to keep them in
  u64* piece_ = nullptr;
};

}  // namespace warpsieve::cpu
