#pragma once

#include <optional>
#include <string>
#include <vector>

#include "math/integers.hpp"

namespace warpsieve {

enum class EngineChoice { kAuto, kGpu, kCpu, kReference };
enum class KernelChoice { kAuto, kMod6 };

/// What a job may use.
struct EngineOptions {
  EngineChoice engine = EngineChoice::kAuto;
  KernelChoice kernel = KernelChoice::kAuto;
  std::optional<std::string> table;  // answer from this file instead
  std::vector<int> devices;          // an engine for each; by default, one on GPU 0
  bool takes_all_devices = false;
  std::optional<u32> device_turn;  // take just this one of them, counting round; by default, of all
  std::optional<u32> threads;
  std::optional<u64> memory_bytes;
};

}  // namespace warpsieve
