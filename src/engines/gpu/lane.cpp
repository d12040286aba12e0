#include "engines/gpu/lane.hpp"

namespace warpsieve::gpu {

void Lane::resize_hit_memory(u64 bytes) {
  if (bytes == hit_bytes()) return;
  hit_memory_ = {};
  hit_memory_ = DeviceBuffer<u8>(bytes);
}

Hits Lane::hits_for(const SegmentGrid& grid) const {
  const u32 tile_size = hit_tile_size(limits_);
  const auto capacity = static_cast<u32>(hit_bytes() / tile_bytes(tile_size, grid.blocks()));
  auto* keys = reinterpret_cast<u32*>(hit_memory_.data());
  auto* run_ends = reinterpret_cast<u16*>(keys + u64{capacity} * tile_size);
  return {{keys, run_ends, tile_size, grid.blocks(), kPositionBits},
          capacity,
          &results_.data()->tiles_needed};
}

void Lane::start_count(const ChunkPlan& plan, const PrimeStore& primes, bool test_survivors) {
  results_.zero(stream_.handle());
  SieveLaunch sieve = primes.launch_for(plan);
  if (plan.lists_hits()) {
    sieve.hits = hits_for(plan.grid);
    list_hits(plan.grid, primes.listed_primes(plan), sieve.hits, limits_, stream_.handle());
  }
  tile_capacity_ = sieve.hits.capacity;
  const auto count = test_survivors ? count_tested_survivors : count_survivors;
  count(sieve, &results_.data()->count, stream_.handle());
}

std::optional<u64> Lane::finish_count() {
  const Results results = results_.read(0, stream_.handle());
  if (results.tiles_needed > tile_capacity_) return std::nullopt;
  return results.count;
}

}  // namespace warpsieve::gpu
