#pragma once

#include <functional>
#include <string>

#include "math/range.hpp"

namespace warpsieve {

/// A result that is on its way. Calling it waits for the result; call it at most once.
template <class T>
using Pending = std::function<T()>;

/// A source of primes. The driver cuts a job into the chunks that the engine asks for, and keeps
/// kChunksInFlight of them started, so that a device always has its next piece of work.
class Engine {
 public:
  static constexpr u32 kChunksInFlight = 2;

  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// As `--engine` spells it.
  virtual std::string name() const = 0;

  /// The way of sieving that did most of the last job.
  virtual std::string kernel() const = 0;

  /// Gets ready for chunks within `job`. Sieving primes are kept for later jobs.
  virtual void prepare(Range job) = 0;

  /// The start of `remaining` that the engine wants to take in one piece.
  virtual Range next_chunk(Range remaining) const = 0;

  /// Starts counting the primes of a chunk that next_chunk() gave.
  virtual Pending<u64> count(Range chunk) = 0;
};

}  // namespace warpsieve
