// The CPU sieve, for a thread that works on its own.
#pragma once

#include "sieve/cpu/cpu_engine.hpp"
#include "sieve/cpu/segment.hpp"

namespace warpsieve::gourdon {

/// The sieving primes for one wheel. Threads share them.
class ClassSieve {
 public:
  /// For numbers up to `limit`.
  ClassSieve(u32 modulus, u64 limit, const cpu::Settings& settings, u32 threads);

  const std::vector<u16>& residues() const { return wheel_.residues; }

  /// Sieves the numbers of one class in (low, high], which are multiples of the modulus. A bit of
  /// the result is clear if its number is a prime. The word after them can be read.
  std::span<const u64> sieve(cpu::Segment& segment, u32 residue, u64 low, u64 high) const;

 private:
  std::vector<u32> primes_;
  cpu::WheelPrimes wheel_;
};

}  // namespace warpsieve::gourdon
