// The processors of a system with no affinity masks. OpenMP's runtime is left out, since Apple's
// compiler has none, and a second copy of it ends a process that has loaded PyTorch.
#include <algorithm>
#include <cstdlib>
#include <thread>

#include "platform/limits.hpp"

namespace warpsieve {

u32 usable_threads(std::optional<u32> requested) {
  const u32 processors = std::max(std::thread::hardware_concurrency(), 1U);
  if (requested) return std::min(*requested, processors);
  const char* const setting = std::getenv("OMP_NUM_THREADS");
  const u64 wanted = setting != nullptr ? std::strtoull(setting, nullptr, 10) : 0;
  return static_cast<u32>(
      std::min<u64>({processors, wanted != 0 ? wanted : kMaxU32, cpu_quota().value_or(kMaxU32)}));
}

void unbind_thread() {}

CacheSizes cache_sizes() {
#if defined(__APPLE__) && defined(__aarch64__)
  return {64 * kKiB, kMiB};  // the share of one of the M1's smaller cores
#else
  return {32 * kKiB, 512 * kKiB};
#endif
}

}  // namespace warpsieve
