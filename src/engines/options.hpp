#pragma once

#include <optional>
#include <string>

#include "math/integers.hpp"

namespace warpsieve {

enum class EngineChoice { kAuto, kGpu, kCpu, kReference };
enum class KernelChoice { kAuto, kMod6 };

/// What a job may use.
struct EngineOptions {
  EngineChoice engine = EngineChoice::kAuto;
  KernelChoice kernel = KernelChoice::kAuto;
  std::optional<std::string> table;  // answer from this file instead
  std::optional<int> device;
  std::optional<u32> threads;
  std::optional<u64> memory_bytes;
};

}  // namespace warpsieve
