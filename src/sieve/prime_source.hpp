// What every source of primes offers: the CPU and GPU sieves, a stored table, and the reference.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "math/prime_bits.hpp"

namespace warpsieve {

/// A result that is being computed. Calling it waits for the result; call it at most once.
template <class T>
using Pending = std::function<T()>;

/// Called with each finished piece of a range, in order. It may throw to end the work.
using ProgressCallback = std::function<void(Range done)>;

// A sink's arguments are valid only during the call.
using BitSink = std::function<void(const PrimeBits&)>;
using NumberSink = std::function<void(std::span<const u64>)>;

/// What will be asked of a sieve. A bare count is quicker, as it never puts the primes in order.
enum class Need { kCount, kBits };

/// A sieve with its plan, its sieving primes and its buffers ready for one range.
///
/// Callers cut that range into the chunks that next_chunk() proposes, and keep kChunksInFlight of
/// them started, so that a GPU always has its next piece of work.
class PreparedSieve {
 public:
  static constexpr u32 kChunksInFlight = 2;

  PreparedSieve() = default;
  PreparedSieve(const PreparedSieve&) = delete;
  PreparedSieve& operator=(const PreparedSieve&) = delete;
  virtual ~PreparedSieve() = default;

  /// Returns the longest prefix of `remaining` to process as one chunk. A shorter one is valid too.
  virtual Range next_chunk(Range remaining) const = 0;

  virtual Pending<u64> count(Range chunk) = 0;

  /// It needs Need::kBits. The sink is called when the result is awaited, with one or more
  /// pieces of the chunk. The pieces come in order, and meet at the edges of words.
  virtual Pending<void> bits(Range chunk, BitSink sink) = 0;
};

class PrimeSource {
 public:
  PrimeSource() = default;
  PrimeSource(const PrimeSource&) = delete;
  PrimeSource& operator=(const PrimeSource&) = delete;
  virtual ~PrimeSource() = default;

  /// The result serves any chunks within `range`, and must not outlive the source.
  virtual std::unique_ptr<PreparedSieve> prepare(Range range, Need need) = 0;

  /// Sets each answer to 1 if its number is prime, and to 0 if not.
  virtual void test(std::span<const u64> numbers, std::span<u8> answers) = 0;
  virtual void test_wide(std::span<const u128> numbers, std::span<u8> answers) = 0;

  /// For reports: the way of sieving that did most of the latest range.
  virtual std::string kernel() const = 0;
};

}  // namespace warpsieve
