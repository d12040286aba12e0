#pragma once

namespace warpsieve {

enum class EngineChoice { kAuto, kGpu, kCpu, kReference };
enum class KernelChoice { kAuto, kMod6 };

}  // namespace warpsieve
