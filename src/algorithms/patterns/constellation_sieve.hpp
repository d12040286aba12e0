#pragma once

#include "sieve/chunks.hpp"
#include "sieve/cpu/cpu_sieve.hpp"

namespace warpsieve {

/// Counts tuplets on the CPU by sieving only the classes of the wheel that can hold one. Each
/// member has a progression of its own, and a position survives only if it does in all of them.
class ConstellationSieve {
 public:
  using Patterns = std::vector<std::vector<u32>>;

  /// Null unless the engine is a CPU that sieves the range without buckets or primality tests. The
  /// patterns are those of one k.
  static std::shared_ptr<ConstellationSieve> make(const Engine& engine, Range range,
                                                  Patterns patterns);

  ConstellationSieve(Range range, const cpu::JobPlan& plan, const cpu::Settings& settings,
                     Patterns patterns);

  /// The tuplets that lie wholly in a part of the range.
  u64 count(const Stretch& stretch);

  double chunk_width() const { return static_cast<double>(plan_.chunk_width); }

 private:
  u64 count_among_seeds(Range range) const;
  u64 count_starts(Range starts, std::span<const u32> offsets);

  cpu::JobPlan plan_;
  cpu::Tuning tuning_;
  Patterns patterns_;
  std::vector<cpu::Segment> segments_;  // two for each thread
  cpu::WheelPrimes primes_;
};

}  // namespace warpsieve
