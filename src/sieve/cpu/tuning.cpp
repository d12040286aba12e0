#include "sieve/cpu/tuning.hpp"

#include <algorithm>

#include "platform/limits.hpp"
#include "sieve/cpu/vector_path.hpp"

namespace warpsieve::cpu {

Tuning tuning_for_this_machine(std::optional<u64> memory_cap) {
  const CacheSizes caches = cache_sizes();
  Tuning tuning;
  tuning.segment_bytes =
      std::clamp<u32>(caches.level2 / 8 * (memory_cap ? 4 : 5), 512 * kKiB, kMiB);
  // A cache that is overrun anyway may as well be overrun further, which saves visits.
  if (caches.level2 <= tuning.segment_bytes && !memory_cap) tuning.segment_bytes = kMiB;
  tuning.block_bytes = std::clamp<u32>(caches.level1 * 2 / 3, 16 * kKiB, 64 * kKiB);
  tuning.dense_limit = tuning.block_bytes / 2;
  tuning.medium_limit = tuning.block_bytes * 4;
  const VectorPath path = available_paths().front();
  if (path.find_offsets == nullptr) tuning.unfiltered_cost = 0.7;
  // These paths drop a prime that misses the segment within its vector.
  const InstructionSet instructions = path.instructions;
  if (instructions == InstructionSet::kAvx2 ||
      instructions == InstructionSet::kAvx512WithPopcount) {
    tuning.visit_cost = 1;
    tuning.bucketed_above_lengths = 3;
  }
  return tuning;
}

}  // namespace warpsieve::cpu
