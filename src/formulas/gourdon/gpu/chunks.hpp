// How the easy leaves and P2 take the bits of the sieve.
#pragma once

#include "formulas/gourdon/gpu/launchers.hpp"
#include "sieve/gpu/gpu_sieve.hpp"

namespace warpsieve::gourdon::on_gpu {

/// Queues `use` for each chunk of a stretch.
inline void use_bits(gpu::GpuSieve& sieve, const Stretch& stretch,
                     const gpu::GpuSieve::UseBits& use, const Limit& limit = {}) {
  for_each_chunk(sieve, stretch, Need::kBits, limit,
                 [&](Range chunk) { return sieve.with_bits(chunk, use); });
}

/// So many tasks and their records fit a chunk's room. Each makes a table, so a small GPU takes
/// fewer.
inline u64 most_chunk_tasks(const Weight& weight, const gpu::DeviceLimits& limits) {
  const auto timely = static_cast<u64>(4000 * limits.strength() / relative_cost(weight));
  return std::min<u64>(
      gpu::ChunkBits::kRoomBytes / (sizeof(gpu::EasyTask) + 2 * part_bytes(weight)) - 8,
      std::max<u64>(timely, 32));
}

}  // namespace warpsieve::gourdon::on_gpu
