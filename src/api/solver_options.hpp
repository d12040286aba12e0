#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "math/integers.hpp"
#include "sieve/engine.hpp"

namespace warpsieve {

class Cluster;

/// What a solver may use.
struct SolverOptions {
  EngineChoice engine = EngineChoice::kAuto;
  KernelChoice kernel = KernelChoice::kAuto;
  std::optional<std::string> table;  // answer from this file instead

  std::vector<int> devices;  // an engine for each; by default, one
  bool takes_all_devices = false;
  std::optional<u32> threads;
  std::optional<u64> memory_bytes;

  /// The other ranks of this job. Those of one machine take its GPUs in turn, and divide its cores.
  Cluster* cluster = nullptr;

  /// For a library in someone else's process. The default GPU is then the calling thread's current
  /// one, and that thread keeps it.
  bool is_guest = false;

  /// Is told why a job will be much slower than it could be, and what to do about it.
  std::function<void(const std::string&)> warn;
  /// Takes other remarks for the user.
  std::function<void(const std::string&)> notify;
};

}  // namespace warpsieve
