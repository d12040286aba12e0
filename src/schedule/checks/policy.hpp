// How a job's units are checked while it runs.
#pragma once

#include <atomic>

#include "platform/stopwatch.hpp"
#include "sieve/engine.hpp"

namespace warpsieve {

/// With both times at zero, a worker's first unit is checked, and then as many as can be.
struct SpotCheckPolicy {
  /// Makes the CPU engine for a check. Without it, the CPU makes none.
  std::function<Engine(u64 memory_cap)> make_checker;
  double first_after_seconds = 1;
  /// The CPU starts a check only if the phase should last this many times as long, and so not wait
  /// for it. If this is 0, the GPUs have no budget either.
  double margin = 3;
  /// How many GPUs check their own units, and how often each may repeat one.
  u32 gpus = 0;
  u32 most_repeats = 200;

  bool has_any() const { return make_checker || gpus != 0; }
};

/// What all workers of a job have spent on checks.
struct CheckLog {
  class Time {
   public:
    void add(double seconds) { nanoseconds_ += static_cast<u64>(1e9 * seconds); }
    double seconds() const { return 1e-9 * static_cast<double>(nanoseconds_); }

   private:
    std::atomic<u64> nanoseconds_ = 0;
  };

  Stopwatch age;
  /// The units that the CPU or a second route has confirmed.
  std::atomic<u64> passed = 0;
  Time repeats;
  Time second_routes;
};

}  // namespace warpsieve
