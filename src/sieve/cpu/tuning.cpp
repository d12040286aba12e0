#include "sieve/cpu/tuning.hpp"

#include <algorithm>

#include "platform/processor.hpp"

namespace warpsieve::cpu {

Tuning tuning_for_this_machine() {
  const CacheSizes caches = cache_sizes();
  Tuning tuning;
  tuning.segment_bytes = std::clamp<u32>(caches.level2 / 2, 512 * kKiB, kMiB);
  tuning.block_bytes = std::clamp<u32>(caches.level1 * 2 / 3, 16 * kKiB, 64 * kKiB);
  tuning.dense_limit = tuning.block_bytes * 3 / 4;
  return tuning;
}

}  // namespace warpsieve::cpu
