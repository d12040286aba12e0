#pragma once

#include <memory>

#include "schedule/scheduler.hpp"
#include "sieve/options.hpp"

namespace warpsieve {

/// The engines of one process: one for each GPU, or one that is no GPU.
struct Selection {
  std::vector<std::unique_ptr<Engine>> engines;
  double startup_seconds = 0;  // spent on creating the CUDA contexts

  Engine& first() const { return *engines.front(); }
  Crew crew() const;
};

/// What one CPU thread needs for each number, beside sieving, to walk through or print its primes.
inline constexpr double kNanosecondsToVisit = 0.15;
inline constexpr double kNanosecondsToPrint = 0.1;

/// What the choice of an engine rests on.
struct Workload {
  Range range;
  Need need = Need::kCount;

  /// What one CPU thread needs beside sieving, and a GPU does not.
  double nanoseconds_per_number = 0;

  /// The job is itself a check, so the GPU's results are passed on as they are.
  bool is_check = false;
};

/// About how long the CPU engine would take.
double cpu_seconds(const Workload& work, u32 threads);

/// What starting and stopping CUDA adds to a process. Beside this, the GPU's own work on any job
/// that the CPU could rival takes no time.
inline constexpr double kGpuOverheadSeconds = 0.3;

/// The engines that the options name. Left to choose, it takes those that should finish the work
/// first, and does not touch CUDA unless they are GPUs.
Selection select_engines(EngineOptions options, const Workload& work);

}  // namespace warpsieve
